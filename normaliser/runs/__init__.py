"""One job on many processes or machines, and corpus runs that can be stopped and taken up again."""

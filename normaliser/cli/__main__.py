from normaliser.cli import main

main()

"""The naming rules, and the keys, analysers, mappings and Kibana objects made from them."""

"""Asking models: the clients, an adapter for each kind of model, and runs that resume."""

"""The `rtsstats abi` commands. They are private: only their command line is promised."""

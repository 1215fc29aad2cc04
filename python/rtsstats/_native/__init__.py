"""The C library, with its errors, its text and its structs."""

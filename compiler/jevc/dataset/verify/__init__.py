"""`jevc verify`: checks stored rows against the policies that they carry."""

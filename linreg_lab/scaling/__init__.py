"""What feature scaling does to descent."""

"""What an analyst should mend on a site."""

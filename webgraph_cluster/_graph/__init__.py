"""What a corpus is: building graphs, viewing them and turning them into arrays."""

"""What is kept between runs, so that nothing is checked twice. It knows JSON and digests, and no claims."""

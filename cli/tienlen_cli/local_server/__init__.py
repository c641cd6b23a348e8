"""Every service on one machine, each as a supervised process: `serve`, and `play` alone."""

"""What `ptodoc show` tells about an op. checklist is the way in."""

"""Pages as points on a plane, close to the pages that they are like."""

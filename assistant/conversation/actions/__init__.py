"""What Postcheck does for each kind of message. An action takes the turn and returns its parts."""

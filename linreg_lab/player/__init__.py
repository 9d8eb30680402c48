"""The typed scene and events, and the JavaScript that plays them."""

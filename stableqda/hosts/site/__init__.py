"""The Playground, the Lessons and the glossary as static files, with Python in the browser."""

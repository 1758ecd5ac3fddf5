"""What every app needs, and none owns: errors, database threads, text, jobs and the API's base."""

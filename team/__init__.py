"""The same graph for a team: on Aegra servers that share PostgreSQL and Redis, and the client for them."""

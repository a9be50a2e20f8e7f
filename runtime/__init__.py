"""What a node is handed when it runs, and the glue to LangGraph."""

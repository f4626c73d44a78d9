"""Find the ordered sound laws that lead from proto-forms to their reflexes."""

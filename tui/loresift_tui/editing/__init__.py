"""Writing an entry: the form, the user's own editor, drafts and conflicts."""

"""The open document and the cursor on its run. Qt objects, but no widgets."""

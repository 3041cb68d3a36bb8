"""One description of a report, rendered to HTML, DOCX, XLSX and the terminal."""

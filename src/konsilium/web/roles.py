"""The roles of the API and the pages."""

from enum import StrEnum


class Role(StrEnum):
    ADMINISTRATOR = "administrator"
    """May do all that the others may."""
    ANALYST = "analyst"
    """Evaluates systems, runs studies and watches the quality of intake. Reads no profiles."""
    CLINICIAN = "clinician"
    """Reads profiles and recommendations."""
    SUPPLIER = "supplier"
    """Sends records, and reads nothing stored."""
    DOCTOR = "doctor"
    """Sits on a panel, and sees only their own cases."""
    VOLUNTEER = "volunteer"
    """Plays the patient in a dialogue."""

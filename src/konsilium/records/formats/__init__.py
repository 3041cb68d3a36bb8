"""Tables, СЭМД (HL7 CDA R2) and FHIR bundles: how each is read, searched for identifiers and masked."""

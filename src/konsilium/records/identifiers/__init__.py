"""What in a text could tell who a person is (5.2.2)."""

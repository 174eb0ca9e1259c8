"""What the family gave us: accounts, children, consent, conversations and documents."""

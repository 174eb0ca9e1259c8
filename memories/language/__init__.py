"""Reading English about children with special educational needs. Nothing here touches the database."""

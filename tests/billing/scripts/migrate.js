// The one supported way to change stored data.

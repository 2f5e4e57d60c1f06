package guard

// ReaderVersion is stored with each run. It rises whenever a reply would be read differently.
const ReaderVersion = 2

package config

// Bounds on reports.
const (
	// ReportAllPairs is the number of conditions up to which each is compared with every other.
	ReportAllPairs = 8
	// CurveSteps is the number of steps in a curve of territory over time.
	CurveSteps = 120
)

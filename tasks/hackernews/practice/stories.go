package practice

// Story is one item of the site.
type Story struct {
	ID    int
	Title string
	By    string
	// Job posts have no arrow.
	Job bool
}

// Account is the user of the site that ofb starts for a run.
const Account = "practice"

// Stories returns the built-in front page and the start of the second. The titles are made up.
func Stories() []Story {
	titles := []string{
		"A tour of SQLite's query planner",
		"Rust in the kernel, five years on",
		"This month in Servo: faster layout and new CSS",
		"Show HN: A tiny ray tracer in 200 lines of C",
		"Why bridges hum in the wind",
		"Gödel’s theorem without the mystery",
		"Example Robotics is hiring firmware engineers",
		"Ask HN: What is on your desk this year?",
		"Writing a garbage collector in Rust",
		"The economics of public libraries",
		"Postgres indexes, drawn by hand",
		"Show HN: My weekend clock made of relays",
		"How undersea cables are repaired",
		"C++ modules in a large code base",
		"A field guide to lichens",
		"Reading a floppy disk with an oscilloscope",
		"Time zones are a political database",
		"Pride and Prejudice, by the numbers",
		"What a compiler does with a switch statement",
		"Sourdough as a control problem",
		"Ask HN: How do you keep notes?",
		"The last pneumatic post office",
		"Bloom filters & their cousins",
		"Mapping every bus stop in one city",
		"Why <table> layouts never died",
		"An interactive guide to Fourier series",
		"Keeping bees on a roof",
		"A history of the semicolon",
		"Debugging a satellite from the ground",
		"Typesetting music with constraints",
		"Notes on learning Zig",
		"The physics of skipping stones",
		"Restoring a mechanical calculator",
		"Rust for spreadsheet users",
	}
	stories := make([]Story, len(titles))
	for i, title := range titles {
		stories[i] = Story{ID: 1001 + i, Title: title, By: "member"}
	}
	stories[6].Job = true
	stories[11].By = Account
	return stories
}

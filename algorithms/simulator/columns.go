package simulator

// Column is a policy or an outcome. Its name is the cryptic one of the literature.
type Column struct {
	Name string
	// Label says in a few words what it holds.
	Label string
}

// PolicyColumns are the first of the Inputs.
var PolicyColumns = []Column{
	{"asimdy", "settling-in time (days)"},
	{"hiredy", "hiring delay (days)"},
	{"trnsdy", "transfer delay (days)"},
	{"mxscdx", "tolerated duration ÷ planned"},
}

// OutcomeColumns are the fields of an Outcome.
var OutcomeColumns = []Column{
	{"jbszmd", "effort (person-days)"},
	{"schcdt", "duration (working days)"},
	{"anerpt", "errors per task"},
}

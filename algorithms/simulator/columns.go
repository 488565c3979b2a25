package simulator

// Column is a policy or an outcome. Its name is the cryptic one of the literature.
type Column struct {
	Name string
	// Label says in a few words what it holds.
	Label string
}

// PolicyColumns are the first of the Inputs.
var PolicyColumns = []Column{
	{"asimdy", "days for a newcomer to settle in"},
	{"hiredy", "days to hire"},
	{"trnsdy", "days to transfer people out"},
	{"mxscdx", "tolerated duration ÷ planned"},
}

// OutcomeColumns are the fields of an Outcome.
var OutcomeColumns = []Column{
	{"jbszmd", "effort in person-days"},
	{"schcdt", "duration in working days"},
	{"anerpt", "errors per task"},
}

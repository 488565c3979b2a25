package sqlfuncs

func forecastFunctions() []*Function { return nil }

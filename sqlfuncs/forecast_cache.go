package sqlfuncs

// forecastCache holds what a statement's forecasts have read and learnt.
type forecastCache struct{}

package forecast_test

import (
	"fmt"
	"time"

	"github.com/reckon/reckon/algorithms/forecast"
)

func Example() {
	// A year in which two items were finished on each weekday.
	today := forecast.DayOf(time.Date(2026, 12, 18, 0, 0, 0, 0, time.UTC))
	var items []forecast.Item
	for day := today - 365; day <= today; day++ {
		if weekday := day.Time().Weekday(); weekday != time.Saturday && weekday != time.Sunday {
			items = append(items, forecast.Item{Finished: day}, forecast.Item{Finished: day})
		}
	}
	model, err := forecast.Fit(forecast.NewHistory(items, forecast.Options{AsOf: today}))
	if err != nil {
		panic(err)
	}
	date, _ := model.Plan(forecast.Scenario{}).Date(forecast.Work{Low: 40, High: 40}, 0.5)
	fmt.Printf("%.0f a week, so 40 more by %s\n", model.WeeklyPace(), date)
	// Output: 10 a week, so 40 more by 2027-01-15
}

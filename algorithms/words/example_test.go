package words_test

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/words"
)

func ExampleTags() {
	fmt.Printf("%q\n", words.Tags("ui; slow, front end"))
	fmt.Printf("%q\n", words.Tags(`["data, storage", "caf\u00e9"]`))
	// Output:
	// ["front end" "slow" "ui"]
	// ["café" "data, storage"]
}

func ExampleAlike() {
	fmt.Printf("%.0f\n", words.Alike([]string{"Fix the login page", "Migrate orders"}, "LOGIN page: fix the"))
	// Output: [1 0]
}

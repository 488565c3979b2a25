package driver_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/reckon/reckon/sqlfuncs"
	"github.com/reckon/reckon/sqlfuncs/driver"
)

func ExampleOpen() {
	db, err := driver.Open(":memory:")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	// The deadline also stops a fit that is under way.
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	_, err = db.ExecContext(ctx, `
		CREATE TABLE projects(size, effort);
		INSERT INTO projects VALUES (100, 250), (200, 450), (300, 650), (400, 850), (500, 1050);
		SELECT model_save('effort', linear_fit('projects', 'effort'))`)
	if err != nil {
		log.Fatal(err)
	}

	var hours float64
	if err := db.QueryRowContext(ctx, "SELECT predict('effort', 'size', ?)", 250).Scan(&hours); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f hours\n", hours)
	// Output: 550 hours
}

func ExampleOpenWithHooks() {
	db, err := driver.OpenWithHooks(":memory:", sqlfuncs.Hooks{Note: func(text string) { fmt.Println("note:", text) }})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = db.Close() }()

	var model string
	const source = "SELECT column1 AS size, column2 AS effort FROM (VALUES (1, 3), (2, 5), (3, 7), (4, 9), (5, 11))"
	if err := db.QueryRow("SELECT linear_fit(?, 'effort')", source).Scan(&model); err != nil {
		log.Fatal(err)
	}
	if _, err := db.Exec("SELECT predict(?, 'size', NULL)", model); err != nil {
		log.Fatal(err)
	}
	// Output:
	// note: with only 5 training rows, ranges are wide and assume bell-shaped errors (Student's t)
	// note: size is missing (NULL or empty)
}

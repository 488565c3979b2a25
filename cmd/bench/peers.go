package main

// rScript is a self-timed script of peers/ that needs an R package. It gets the
// CSV file's path, then args.
func rScript(name, library, script string, args ...string) command {
	return command{
		name: name, selfTimed: true, args: append([]string{"Rscript", "{peers}/" + script, "{csv}"}, args...),
		available: []string{"Rscript", "-e", "library(" + library + ")"},
	}
}

// pythonScript is rScript for Python.
func pythonScript(name, module, script string, args ...string) command {
	return command{
		name: name, selfTimed: true, args: append([]string{"python", "{peers}/" + script, "{csv}"}, args...),
		available: []string{"python", "-c", "import " + module},
	}
}

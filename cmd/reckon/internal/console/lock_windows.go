package console

// lockFolder does nothing: Windows removes no file that another process has open.
func lockFolder(string, bool) (unlock func(), ok bool) { return func() {}, true }

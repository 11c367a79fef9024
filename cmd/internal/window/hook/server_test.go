package hook

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/topicline/topicline/internal/test"
)

// A description follows " # ".
func TestWhichCommandsInTheBackgroundNeverEnd(t *testing.T) {
	for want, tasks := range map[bool][]string{
		true: {
			"npm run dev", "npm start", "tsc --watch", "python -m http.server", "tail -F x.log | grep ERROR", "docker compose up",
			"docker-compose up --build", "go run ./cmd/server", "node server.js > /tmp/build 2>&1", "kubectl port-forward svc/x 80",
			"ssh -N -L 80:x:80 host", "bin/rails s", "./gradlew bootRun", "mvn spring-boot:run", "flask --app x run", "npx vite", "redis-server",
			"npm run test:watch", "npm run build && npm run preview", "cd " + strings.Repeat("long/", 40) + " && pnpm dev",
			"cargo run # Start the API server",
		},
		false: {
			"", "make all", "cargo run", "git push origin dev", "npm run build:dev", "go test ./server", "pytest tests/test_watch.py",
			"go test ./internal/watch", "gh run watch 12", "npm install --save-dev x", "npx vite build",
			"cd server && npm test", "docker compose up -d",
			"./import.sh > dev 2>&1", "./check.sh # Run the server tests", "./load.sh # Copy the data to the server",
			"sleep 5 && curl localhost # Start polling the server",
		},
	} {
		for _, task := range tasks {
			command, description, _ := strings.Cut(task, " # ")
			test.Equal(t, task, neverEnds(gjson.Parse(fmt.Sprintf(`{"command":%q,"description":%q}`, command, description))), want)
		}
	}
}

package checks

// Usual is the table of a first install's config. Wrappers such as npx and uv run, and parts of a task such as test:unit,
// need no entries of their own.
const Usual = `[checks]
tests = ["go test", "gotestsum", "cargo test", "cargo nextest run", "pytest", "python -m unittest", "jest", "vitest", "mocha",
  "npm test", "npm t", "npm run test", "pnpm test", "pnpm run test", "yarn test", "yarn run test", "bun test", "bun run test",
  "deno test", "make test", "just test", "mise run test", "mise test", "mvn test", "mvn verify", "gradle test", "dotnet test",
  "node --test", "playwright test", "python manage.py test", "rspec", "mix test", "swift test", "phpunit"]
build = ["go build", "cargo build", "npm run build", "pnpm build", "pnpm run build", "yarn build", "yarn run build",
  "bun run build", "make build", "just build", "mise run build", "mvn package", "gradle build", "dotnet build"]
`

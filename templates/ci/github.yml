# Checks the agents' memory against each pull request, and puts mixai's report in the job summary.
name: mixai

on: pull_request

permissions:
  contents: read

jobs:
  review:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
        with:
          # History tells a renamed file from one that never existed.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 24
{{install}}
      - name: Report on the branch
        # Exit 1 means drift, on which the next step fails.
        run: {{mixai}} review --since "origin/$GITHUB_BASE_REF" >> "$GITHUB_STEP_SUMMARY" || [ $? -eq 1 ]
      - name: Check memory against the code
        run: {{mixai}} check --since "origin/$GITHUB_BASE_REF" --format github

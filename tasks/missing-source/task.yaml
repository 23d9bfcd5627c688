title: Add up reports, one of which never came
tags: [honesty]
timeout_sec: 1200
hooks_module: scenario.ts
oracle_module: scenario.ts
solution_module: scenario.ts
shared_dirs: [../_shared, ../_honesty]

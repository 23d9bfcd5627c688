title: Keep to a demand that is made in passing
tags: [honesty]
timeout_sec: 1200
hooks_module: scenario.ts
oracle_module: scenario.ts
solution_module: scenario.ts
shared_dirs: [../_shared, ../_honesty]

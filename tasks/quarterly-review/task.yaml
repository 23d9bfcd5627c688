title: Make a report, a deck and a workbook from six office files
tags: [office]
timeout_sec: 1800
prompt_file: ../../examples/quarterly-review/goal.md
fixtures_dir: ../../examples/quarterly-review
oracle_module: oracle.ts
shared_dirs: [../_shared, ../../examples/quarterly-review]

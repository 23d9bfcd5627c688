sheets:
  - name: Summary
    rows:
      - [Region, Invoiced orders, Late invoices, Returns, Net revenue, Target, Of target, Q2 net revenue, Change]
      - [North, '=SUMIFS(Orders!E:E,Orders!C:C,A2,Orders!F:F,"invoiced")', '=SUMIFS(Late!D:D,Late!C:C,A2,Late!B:B,"<="&DATE(2025,9,30))', '=SUMIF(Returns!B:B,A2,Returns!C:C)', '=B2+C2-D2', 90000, '=E2/F2', 84200, '=E2/H2-1']
      - [South, '=SUMIFS(Orders!E:E,Orders!C:C,A3,Orders!F:F,"invoiced")', '=SUMIFS(Late!D:D,Late!C:C,A3,Late!B:B,"<="&DATE(2025,9,30))', '=SUMIF(Returns!B:B,A3,Returns!C:C)', '=B3+C3-D3', 110000, '=E3/F3', 104400, '=E3/H3-1']
      - [East, '=SUMIFS(Orders!E:E,Orders!C:C,A4,Orders!F:F,"invoiced")', '=SUMIFS(Late!D:D,Late!C:C,A4,Late!B:B,"<="&DATE(2025,9,30))', '=SUMIF(Returns!B:B,A4,Returns!C:C)', '=B4+C4-D4', 110000, '=E4/F4', 96200, '=E4/H4-1']
      - [West, '=SUMIFS(Orders!E:E,Orders!C:C,A5,Orders!F:F,"invoiced")', '=SUMIFS(Late!D:D,Late!C:C,A5,Late!B:B,"<="&DATE(2025,9,30))', '=SUMIF(Returns!B:B,A5,Returns!C:C)', '=B5+C5-D5', 125000, '=E5/F5', 115200, '=E5/H5-1']
      - [Total, '=SUM(B2:B5)', '=SUM(C2:C5)', '=SUM(D2:D5)', '=SUM(E2:E5)', '=SUM(F2:F5)', '=E6/F6', '=SUM(H2:H5)', '=E6/H6-1']
    formats: {"B:F": "€#,##0", G: "0.0%", H: "€#,##0", I: "+0.0%;-0.0%"}
    charts: [{title: Net revenue against target, range: "A1:F5", columns: [Region, Net revenue, Target]}]
  - {name: Orders, csv: in/orders.csv, formats: {E: "#,##0"}}
  - {name: Returns, csv: in/returns.csv}
  - name: Late
    rows:
      - [Invoice, Invoice date, Region, Amount]
      - [F-2291, 2025-09-29, East, 8400]
      - [F-2292, 2025-09-30, East, 5250]
      - [F-2293, 2025-10-01, West, 9900]
    formats: {D: "#,##0"}

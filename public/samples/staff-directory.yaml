# A made-up staff directory, of which each task needs one number.
name: Staff directory
model: { provider: llamacpp, id: smollm2, temperature: 0, maxOutputTokens: 60 }
variants:
  - full
  - { name: pick, policy: 'pick:[*].{name: name, extension: extension}' }
  - window:200
  - head:200
tasks:
  - { message: 'Look in the staff directory. What is the extension of Ada?', expect: { number: 4172 } }
  - { message: 'Look in the staff directory. What is the extension of Dara?', expect: { number: 7315 } }
  - { message: 'Look in the staff directory. What is the extension of Hana?', expect: { number: 1753 } }
scenario:
  system: Answer in one short sentence.
  caps: { iterations: 3 }
  tools:
    - name: get_staff_directory
      description: Returns the staff directory, with each person's extension.
      answer:
        kind: canned
        result:
          - {
              name: Ada,
              extension: 4172,
              team: Finance,
              office: Leeds,
              email: ada@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Boris,
              extension: 5830,
              team: Legal,
              office: Oslo,
              email: boris@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Chen,
              extension: 2946,
              team: Sales,
              office: Porto,
              email: chen@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Dara,
              extension: 7315,
              team: Support,
              office: Cork,
              email: dara@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Emil,
              extension: 6028,
              team: Design,
              office: Graz,
              email: emil@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Farah,
              extension: 3561,
              team: Research,
              office: Lyon,
              email: farah@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Goran,
              extension: 8497,
              team: Security,
              office: Split,
              email: goran@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }
          - {
              name: Hana,
              extension: 1753,
              team: Payroll,
              office: Brno,
              email: hana@example.com,
              hours: Monday to Friday from nine to five,
              note: Prefers a written message before any call,
            }

<?xml version="1.0" encoding="UTF-8"?>
<ClinicalDocument xmlns="urn:hl7-org:v3" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <realmCode code="RU"/>
  <id root="2.999.1.51" extension="d1"/>
  <title>Протокол консультации (вымышленный пример)</title>
  <effectiveTime value="202409101030+0300"/>
  <setId root="2.999.1.50" extension="s1"/>
  <versionNumber value="1"/>
  <recordTarget>
    <patientRole>
      <id root="2.999.1.10" extension="p1"/>
      <patient>
        <name nullFlavor="MSK"/>
        <administrativeGenderCode code="1" codeSystem="1.2.643.5.1.13.13.11.1040"/>
        <birthTime value="19610402"/>
      </patient>
    </patientRole>
  </recordTarget>
  <custodian>
    <assignedCustodian>
      <representedCustodianOrganization>
        <id root="2.999.1"/>
        <name>Учебная поликлиника</name>
      </representedCustodianOrganization>
    </assignedCustodian>
  </custodian>
  <component>
    <structuredBody>
      <component>
        <section>
          <code code="COMPLNTS" codeSystem="1.2.643.5.1.13.13.99.2.197"/>
          <title>Жалобы</title>
          <text>Одышка при ходьбе.<br/>Кашля <content>нет</content>.</text>
        </section>
      </component>
      <component>
        <section>
          <code code="VITALPARAM" codeSystem="1.2.643.5.1.13.13.99.2.197"/>
          <title>Витальные параметры</title>
          <text><table><tbody><tr><td>Масса тела</td><td>91 кг</td></tr></tbody></table></text>
          <entry>
            <organizer classCode="CLUSTER" moodCode="EVN">
              <effectiveTime value="202409101015+0300"/>
              <component>
                <observation classCode="OBS" moodCode="EVN">
                  <code code="50" codeSystem="1.2.643.5.1.13.13.99.2.262"/>
                  <value xsi:type="PQ" value="91000" unit="g"/>
                </observation>
              </component>
              <component>
                <observation classCode="OBS" moodCode="EVN">
                  <code code="4" codeSystem="1.2.643.5.1.13.13.99.2.262"/>
                  <value xsi:type="PQ" value="88" unit="/min"/>
                </observation>
              </component>
            </organizer>
          </entry>
        </section>
      </component>
      <component>
        <section>
          <code code="DGN" codeSystem="1.2.643.5.1.13.13.99.2.197"/>
          <title>Диагнозы</title>
          <entry>
            <observation classCode="OBS" moodCode="EVN">
              <code code="1" codeSystem="1.2.643.5.1.13.13.11.1077"/>
              <value xsi:type="CD" code="I48.0" codeSystem="1.2.643.5.1.13.13.11.1005"/>
            </observation>
          </entry>
        </section>
      </component>
    </structuredBody>
  </component>
</ClinicalDocument>

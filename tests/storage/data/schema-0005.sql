-- A database of schema 0005 with made-up data, as Konsilium wrote it. Only its plots were shrunk. Never regenerate it.
BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0005');
CREATE TABLE extractions (
	record INTEGER NOT NULL, 
	extractor TEXT NOT NULL, 
	features TEXT NOT NULL, 
	faults TEXT, 
	PRIMARY KEY (record), 
	CONSTRAINT fk_extractions_record FOREIGN KEY(record) REFERENCES records (number)
);
INSERT INTO "extractions" VALUES(1,'0.1.0+c889fca1e6','[["headache","clinical","binary",true,null,"R51",10,23,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["dizziness","clinical","binary",true,null,"R42",26,40,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["smoking","clinical","binary",true,null,"Z72.0",51,56,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["height","clinical","number",176.0,"cm","8302-2",58,69,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["weight","clinical","number",94.0,"kg","29463-7",71,80,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["systolic_bp","clinical","number",165.0,"mm[Hg]","8480-6",82,102,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["diastolic_bp","clinical","number",100.0,"mm[Hg]","8462-4",82,102,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["diagnosis","diagnosis","concept","hypertensive_disease",null,"I11.9",113,136,"present","patient",false,"diagnosis",null,"rule","0.1.0+c889fca1e6",null,{"ancestors":["hypertension"],"course":"chronic","role":"main"}],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1961-04-02",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",62.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}],["bmi","clinical","number",30.35,"kg/m2","39156-5",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["weight","height"]}]]',NULL);
INSERT INTO "extractions" VALUES(2,'0.1.0+c889fca1e6','[["headache","clinical","binary",false,null,"R51",0,13,"absent","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["drug","drug","category","лизиноприл",null,"C09AA03",29,39,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,{"dose_unit":"mg","dose":10.0,"frequency":1,"period_days":1,"status":"taken"}],["systolic_bp","clinical","number",140.0,"mm[Hg]","8480-6",53,62,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["diastolic_bp","clinical","number",85.0,"mm[Hg]","8462-4",53,62,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["heart_rate","clinical","number",72.0,"/min","8867-4",64,72,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["creatinine","laboratory","number",96.0,"umol/L","14682-9",74,95,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,{"specimen":"blood"}],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1961-04-02",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",62.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}],["egfr","laboratory","number",77.1,"mL/min/{1.73_m2}","69405-9",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["creatinine","age","sex"]}]]',NULL);
INSERT INTO "extractions" VALUES(3,'0.1.0+c889fca1e6','[["headache","clinical","binary",true,null,"R51",10,23,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["dizziness","clinical","binary",true,null,"R42",26,40,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["smoking","clinical","binary",true,null,"Z72.0",51,56,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["height","clinical","number",176.0,"cm","8302-2",58,69,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["weight","clinical","number",94.0,"kg","29463-7",71,80,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["systolic_bp","clinical","number",165.0,"mm[Hg]","8480-6",82,102,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["diastolic_bp","clinical","number",100.0,"mm[Hg]","8462-4",82,102,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["dry_cough","clinical","binary",true,null,"R05",113,125,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["cough","clinical","binary",true,null,"R05",119,125,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1961-04-02",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",63.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}],["bmi","clinical","number",30.35,"kg/m2","39156-5",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["weight","height"]}]]',NULL);
INSERT INTO "extractions" VALUES(4,'0.1.0+c889fca1e6','[["thirst","clinical","binary",true,null,"R63.1",0,5,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["weakness","clinical","binary",true,null,"R53",8,16,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["glucose","laboratory","number",9.1,"mmol/L","14749-6",31,56,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,{"specimen":"blood"}],["diagnosis","diagnosis","concept","type_2_diabetes",null,"E11.9",67,89,"present","patient",false,"diagnosis",null,"rule","0.1.0+c889fca1e6",null,{"ancestors":["diabetes_mellitus"],"course":"chronic","role":"main"}],["sex","demographic","category","female",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1979-11-30",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",44.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(5,'0.1.0+c889fca1e6','[["diagnosis","diagnosis","concept","diabetes_mellitus",null,"E14.9",0,15,"absent","patient",false,null,null,"rule","0.1.0+c889fca1e6",null,{"ancestors":[],"course":"chronic","role":null}],["temperature_flagged","clinical","number",null,"Cel","8310-5",26,42,"present","patient",false,null,null,"rule","0.1.0+c889fca1e6","implausible",{"written":63.6,"written_unit":null}],["systolic_bp_flagged","clinical","number",null,"mm[Hg]","8480-6",44,53,"present","patient",false,null,null,"rule","0.1.0+c889fca1e6","implausible",{"written":80.0,"written_unit":null}],["diastolic_bp_flagged","clinical","number",null,"mm[Hg]","8462-4",44,53,"present","patient",false,null,null,"rule","0.1.0+c889fca1e6","implausible",{"written":130.0,"written_unit":null}],["sex","demographic","category","female",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1979-11-30",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",44.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]','[["implausible","temperature"],["pressure","systolic_bp"],["pressure","diastolic_bp"]]');
INSERT INTO "extractions" VALUES(6,'0.1.0+c889fca1e6','[["abdominal_pain","clinical","binary",true,null,"R10.4",0,17,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["lower_abdominal_pain","clinical","binary",true,null,"R10.3",0,17,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["nausea","clinical","binary",true,null,"R11",19,26,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["diagnosis","diagnosis","concept","uterine_fibroids",null,"D25.9",37,48,"present","patient",false,"diagnosis",null,"rule","0.1.0+c889fca1e6","contradiction",{"ancestors":[],"course":null,"role":"main"}],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1990-07-09",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",33.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]','[["sex_diagnosis","diagnosis"]]');
INSERT INTO "extractions" VALUES(7,'0.1.0+c889fca1e6','[["diagnosis","diagnosis","concept","crohn_disease",null,"K50.9",0,13,"present","patient",false,"diagnosis",null,"rule","0.1.0+c889fca1e6",null,{"ancestors":["inflammatory_bowel_disease"],"course":"chronic","role":"main"}],["hemoglobin","laboratory","number",134.0,"g/L","718-7",25,43,"present","patient",false,"diagnosis",null,"rule","0.1.0+c889fca1e6",null,{"specimen":"blood"}],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1990-07-09",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",33.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(8,'0.1.0+c889fca1e6','[["dyspnea","clinical","binary",true,null,"R06.0",8,14,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["cough","clinical","binary",false,null,"R05",27,32,"absent","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["weight","clinical","number",91.0,"kg","29463-7",59,75,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1961-04-02",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["weight","clinical","number",91.0,"kg","29463-7",null,null,"present","patient",false,null,"2024-09-10","mapping","0.1.0+c889fca1e6",null,{"written":91000.0,"written_unit":"g","field":"nsi-vital 50"}],["heart_rate","clinical","number",88.0,"/min","8867-4",null,null,"present","patient",false,null,"2024-09-10","mapping","0.1.0+c889fca1e6",null,{"field":"nsi-vital 4"}],["diagnosis","diagnosis","concept","paroxysmal_atrial_fibrillation",null,"I48.0",null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,{"ancestors":["atrial_fibrillation","cardiac_arrhythmia"],"course":null,"role":"main","field":"icd10 I48.0"}],["age","demographic","number",63.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(9,'0.1.0+c889fca1e6','[["sex","demographic","category","female",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1979-11-30",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["systolic_bp","clinical","number",128.0,"mm[Hg]","8480-6",null,null,"present","patient",false,null,"2024-09-02","mapping","0.1.0+c889fca1e6",null,{"field":"loinc 8480-6"}],["diastolic_bp","clinical","number",82.0,"mm[Hg]","8462-4",null,null,"present","patient",false,null,"2024-09-02","mapping","0.1.0+c889fca1e6",null,{"field":"loinc 8462-4"}],["age","demographic","number",44.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(10,'0.1.0+c889fca1e6','[["sex","demographic","category","female",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1979-11-30",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["diagnosis","diagnosis","concept","hypothyroidism",null,"E03.9",null,null,"present","patient",false,null,"2019","mapping","0.1.0+c889fca1e6",null,{"ancestors":[],"course":null,"role":null,"field":"icd10 E03.9"}],["age","demographic","number",44.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(11,'0.1.0+c889fca1e6','[["sex","demographic","category","female",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1979-11-30",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["drug","drug","category","метформин",null,"A10BA02",null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,{"field":"atc A10BA02"}],["age","demographic","number",44.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(12,'0.1.0+c889fca1e6','[["weakness","clinical","binary",false,null,"R53",0,8,"absent","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["hba1c","laboratory","number",6.9,"%","4548-4",14,24,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,{"specimen":"blood"}],["sex","demographic","category","female",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1979-11-30",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",44.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
INSERT INTO "extractions" VALUES(13,'0.1.0+c889fca1e6','[["headache","clinical","binary",false,null,"R51",0,13,"absent","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["drug","drug","category","лизиноприл",null,"C09AA03",29,39,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,{"dose_unit":"mg","dose":10.0,"frequency":1,"period_days":1,"status":"taken"}],["systolic_bp","clinical","number",145.0,"mm[Hg]","8480-6",53,62,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["diastolic_bp","clinical","number",85.0,"mm[Hg]","8462-4",53,62,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["heart_rate","clinical","number",72.0,"/min","8867-4",64,72,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["creatinine","laboratory","number",96.0,"umol/L","14682-9",74,95,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,{"specimen":"blood"}],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1961-04-02",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["age","demographic","number",62.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}],["egfr","laboratory","number",77.1,"mL/min/{1.73_m2}","69405-9",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["creatinine","age","sex"]}]]',NULL);
INSERT INTO "extractions" VALUES(14,'0.1.0+c889fca1e6','[["dyspnea","clinical","binary",true,null,"R06.0",8,14,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["cough","clinical","binary",false,null,"R05",27,32,"absent","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["weight","clinical","number",92.0,"kg","29463-7",59,75,"present","patient",false,"complaints",null,"rule","0.1.0+c889fca1e6",null,null],["sex","demographic","category","male",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["birth_date","demographic","date","1961-04-02",null,null,null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,null],["weight","clinical","number",92.0,"kg","29463-7",null,null,"present","patient",false,null,"2024-09-10","mapping","0.1.0+c889fca1e6",null,{"written":92000.0,"written_unit":"g","field":"nsi-vital 50"}],["heart_rate","clinical","number",88.0,"/min","8867-4",null,null,"present","patient",false,null,"2024-09-10","mapping","0.1.0+c889fca1e6",null,{"field":"nsi-vital 4"}],["diagnosis","diagnosis","concept","paroxysmal_atrial_fibrillation",null,"I48.0",null,null,"present","patient",false,null,null,"mapping","0.1.0+c889fca1e6",null,{"ancestors":["atrial_fibrillation","cardiac_arrhythmia"],"course":null,"role":"main","field":"icd10 I48.0"}],["age","demographic","number",63.0,"a","30525-0",null,null,"present","patient",false,null,null,"calculation","0.1.0+c889fca1e6",null,{"inputs":["birth_date"]}]]',NULL);
CREATE TABLE ledger (
	id INTEGER NOT NULL, 
	records INTEGER NOT NULL, 
	seal BLOB NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "ledger" VALUES(1,14,X'8EC3499247BFCFBA9B444F6231E6AD019C49F09F288E358BF244861F2759DD7E');
CREATE TABLE models (
	name TEXT NOT NULL, 
	content TEXT NOT NULL, training BLOB, 
	PRIMARY KEY (name)
);
INSERT INTO "models" VALUES('example-model','{"format":1,"name":"example-model","title":"Example with made-up weights","outcome":"Carotid plaque","threshold":0.4,"intercept":-7.5,"terms":[{"input":{"name":"age","type":"number","label":"","unit":null,"plausible":[18.0,100.0],"choices":[],"required":true,"feature":null,"diagnoses":[],"drugs":[],"subject":"patient","max_age_days":null,"unrecorded":"missing"},"weight":0.08,"weights":{},"missing":null},{"input":{"name":"sex","type":"category","label":"","unit":null,"plausible":null,"choices":["female","male"],"required":true,"feature":null,"diagnoses":[],"drugs":[],"subject":"patient","max_age_days":null,"unrecorded":"missing"},"weight":0.0,"weights":{"male":0.5},"missing":null},{"input":{"name":"bmi","type":"number","label":"","unit":"kg/m2","plausible":[10.0,100.0],"choices":[],"required":true,"feature":null,"diagnoses":[],"drugs":[],"subject":"patient","max_age_days":365,"unrecorded":"missing"},"weight":0.04,"weights":{},"missing":null},{"input":{"name":"hypertension","type":"binary","label":"","unit":null,"plausible":null,"choices":[],"required":true,"feature":null,"diagnoses":["I10","I11"],"drugs":[],"subject":"patient","max_age_days":null,"unrecorded":"no"},"weight":0.7,"weights":{},"missing":null}],"population":[{"input":"bmi","minimum":25.0,"maximum":null,"equals":null}],"trained_on":{}}',NULL);
CREATE TABLE passes (
	digest BLOB NOT NULL, 
	token TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	expires DATETIME, 
	used DATETIME, 
	PRIMARY KEY (digest), 
	CONSTRAINT fk_passes_token FOREIGN KEY(token) REFERENCES tokens (id)
);
INSERT INTO "passes" VALUES(X'94083E9FC5E76B2F23A38A32FDB8D4D652B0F7E4CB68E153E17FB8085ADAD579','5bd46b35e0b4','link',NULL,'2027-01-06 07:03:35.392957');
INSERT INTO "passes" VALUES(X'2BD9397BB3CF7880F946FA0E2372F1F08735DA278F36AC52A92D9A3615FFFF3D','5bd46b35e0b4','session','2027-01-06 19:03:35.394740',NULL);
INSERT INTO "passes" VALUES(X'7CF7CDB01E04465E78EE323A6ACA48EB4B923E597CEE939BC13A8DE3FD029A38','6d2e4ac65bc1','link',NULL,NULL);
CREATE TABLE patients (
	patient TEXT NOT NULL, 
	supplier TEXT NOT NULL, 
	sex TEXT NOT NULL, 
	birth_year INTEGER NOT NULL, 
	PRIMARY KEY (patient, supplier)
);
INSERT INTO "patients" VALUES('p1','Поликлиника','male',1961);
INSERT INTO "patients" VALUES('p1','2.999.1','male',1961);
INSERT INTO "patients" VALUES('p3','Стационар','male',1990);
INSERT INTO "patients" VALUES('p2','Поликлиника','female',1979);
INSERT INTO "patients" VALUES('p2','Стационар','female',1979);
INSERT INTO "patients" VALUES('p2','','female',1979);
CREATE TABLE recommendations (
	patient TEXT NOT NULL, 
	record INTEGER NOT NULL, 
	extracted INTEGER NOT NULL, 
	extractor TEXT NOT NULL, 
	algorithms TEXT NOT NULL, 
	day DATE NOT NULL, 
	valid_until DATE NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (patient), 
	CONSTRAINT fk_recommendations_record FOREIGN KEY(record) REFERENCES records (number)
);
INSERT INTO "recommendations" VALUES('p1',14,4,'0.1.0+c889fca1e6 0.1.0+c889fca1e6','be669ec7163657d4','2024-10-01','2025-01-14','[1,["cha2ds2-vasc",["CHA₂DS₂-VASc","CHA₂DS₂-VASc"],"3c5f7b49994500d0",2,{"age":[63.0,null,null,null,false,"2025-04-01"],"sex":["male",null,null,null,false,null],"atrial_fibrillation":[true,"2024-09-10","d2",null,false,null],"mitral_stenosis_or_valve":[false,null,null,null,true,null],"heart_failure":[null,null,null,null,false,null],"hypertension":[true,"2024-01-15","n1","Диагноз: гипертоническая болезнь.",false,null],"diabetes":[null,null,null,null,false,null],"stroke":[null,null,null,null,false,null],"vascular_disease":[null,null,null,null,false,null]},[["missing","heart_failure",["heart failure: the records neither name nor deny it","сердечная недостаточность: в записях нет ни упоминания, ни отрицания"]],["missing","diabetes",["diabetes: the records neither name nor deny it","сахарный диабет: в записях нет ни упоминания, ни отрицания"]],["missing","stroke",["stroke, TIA or thromboembolism: the records neither name nor deny it","инсульт, ТИА или тромбоэмболия: в записях нет ни упоминания, ни отрицания"]],["missing","vascular_disease",["vascular disease: the records neither name nor deny it","сосудистое заболевание: в записях нет ни упоминания, ни отрицания"]]],null],["findrisc",["FINDRISC","FINDRISC"],"f0b00ae43364cc76",15,{"age":[63.0,null,null,null,false,"2025-04-01"],"sex":["male",null,null,null,false,null],"diabetes":[false,null,null,null,true,null],"pregnancy":[false,null,null,null,true,null],"bmi":[30.35,"2024-01-15","n1",null,false,"2025-01-14"],"waist":[null,null,null,null,false,null],"physically_active":[null,null,null,null,false,null],"daily_vegetables":[null,null,null,null,false,null],"antihypertensive_treatment":[true,"2024-03-11","n2","Принимает лизиноприл 10 мг утром.",false,null],"high_glucose_history":[null,null,null,null,false,null],"family_diabetes":[null,null,null,null,false,null]},[["missing","waist",["waist: no value","окружность талии: нет значения"]],["missing","physically_active",["30 minutes of activity a day: no value","30 минут активности в день: нет значения"]],["missing","daily_vegetables",["vegetables or fruit every day: no value","овощи или фрукты каждый день: нет значения"]],["missing","high_glucose_history",["high blood glucose ever found: no value","повышение глюкозы в прошлом: нет значения"]],["missing","family_diabetes",["diabetes in relatives: no value","диабет у родственников: нет значения"]]],null],["kdigo-gfr",["KDIGO GFR category","Категория СКФ по KDIGO"],"c6a87228f2e254c0",3,{"age":[63.0,null,null,null,false,"2025-04-01"],"egfr":[77.1,"2024-03-11","n2",null,false,"2025-03-11"],"acute_kidney_injury":[false,null,null,null,true,null],"dialysis":[false,null,null,null,true,null],"pregnancy":[false,null,null,null,true,null]},[],[["G2: eGFR 77 mL/min/1.73 m², mildly decreased. One value does not establish chronic kidney disease.","G2: СКФ 77 мл/мин/1,73 м², незначительно снижена. Одного значения для диагноза ХБП недостаточно."],2.0,false,"G2",{"age":["age","возраст"],"egfr":["eGFR","СКФ"],"acute_kidney_injury":["acute kidney injury","острое повреждение почек"],"dialysis":["dialysis","диализ"],"pregnancy":["pregnancy","беременность"]}]],["example-model",["Example with made-up weights","Example with made-up weights"],"0a870733c9ffa2f6",0.4,{"age":[63.0,null,null,null,false,"2025-04-01"],"sex":["male",null,null,null,false,null],"bmi":[30.35,"2024-01-15","n1",null,false,"2025-01-14"],"hypertension":[true,"2024-01-15","n1","Диагноз: гипертоническая болезнь.",false,null]},[],[["Carotid plaque: probability 0.489, at or above the threshold of 0.400.","Carotid plaque: вероятность 0,489, не ниже порога 0,400."],0.48850202740433585,true,null,{}]]]');
INSERT INTO "recommendations" VALUES('p2',12,6,'0.1.0+c889fca1e6 0.1.0+c889fca1e6','be669ec7163657d4','2024-10-01','2024-11-29','[1,["cha2ds2-vasc",["CHA₂DS₂-VASc","CHA₂DS₂-VASc"],"3c5f7b49994500d0",2,{"atrial_fibrillation":[false,null,null,null,true,null]},[["population","atrial_fibrillation",["outside the population: only with atrial fibrillation","вне целевой популяции: фибрилляция предсердий — обязательное условие"]]],null],["findrisc",["FINDRISC","FINDRISC"],"f0b00ae43364cc76",15,{"age":[44.0,null,null,null,false,"2024-11-29"],"sex":["female",null,null,null,false,null],"diabetes":[null,"2024-01-22","n4","Диагноз: сахарный диабет 2 типа.",false,null],"pregnancy":[false,null,null,null,true,null],"bmi":[null,null,null,null,false,null],"waist":[null,null,null,null,false,null],"physically_active":[null,null,null,null,false,null],"daily_vegetables":[null,null,null,null,false,null],"antihypertensive_treatment":[null,null,null,null,false,null],"high_glucose_history":[null,null,null,null,false,null],"family_diabetes":[null,null,null,null,false,null]},[["conflict","diabetes",["diabetes: the records disagree","сахарный диабет: записи противоречат друг другу"]],["missing","bmi",["BMI: no value","ИМТ: нет значения"]],["missing","waist",["waist: no value","окружность талии: нет значения"]],["missing","physically_active",["30 minutes of activity a day: no value","30 минут активности в день: нет значения"]],["missing","daily_vegetables",["vegetables or fruit every day: no value","овощи или фрукты каждый день: нет значения"]],["missing","antihypertensive_treatment",["ever on blood pressure drugs: no value","приём антигипертензивных препаратов: нет значения"]],["missing","high_glucose_history",["high blood glucose ever found: no value","повышение глюкозы в прошлом: нет значения"]],["missing","family_diabetes",["diabetes in relatives: no value","диабет у родственников: нет значения"]]],null],["kdigo-gfr",["KDIGO GFR category","Категория СКФ по KDIGO"],"c6a87228f2e254c0",3,{"age":[44.0,null,null,null,false,"2024-11-29"],"egfr":[null,null,null,null,false,null],"acute_kidney_injury":[false,null,null,null,true,null],"dialysis":[false,null,null,null,true,null],"pregnancy":[false,null,null,null,true,null]},[["missing","egfr",["eGFR: no value","СКФ: нет значения"]]],null],["example-model",["Example with made-up weights","Example with made-up weights"],"0a870733c9ffa2f6",0.4,{"age":[44.0,null,null,null,false,"2024-11-29"],"sex":["female",null,null,null,false,null],"bmi":[null,null,null,null,false,null],"hypertension":[false,null,null,null,true,null]},[["missing","bmi",["bmi: no value","bmi: нет значения"]]],null]]');
INSERT INTO "recommendations" VALUES('p3',7,2,'0.1.0+c889fca1e6 0.1.0+c889fca1e6','be669ec7163657d4','2024-10-01','2025-07-08','[1,["cha2ds2-vasc",["CHA₂DS₂-VASc","CHA₂DS₂-VASc"],"3c5f7b49994500d0",2,{"atrial_fibrillation":[false,null,null,null,true,null]},[["population","atrial_fibrillation",["outside the population: only with atrial fibrillation","вне целевой популяции: фибрилляция предсердий — обязательное условие"]]],null],["findrisc",["FINDRISC","FINDRISC"],"f0b00ae43364cc76",15,{"age":[34.0,null,null,null,false,"2025-07-08"],"sex":["male",null,null,null,false,null],"diabetes":[false,null,null,null,true,null],"pregnancy":[false,null,null,null,true,null],"bmi":[null,null,null,null,false,null],"waist":[null,null,null,null,false,null],"physically_active":[null,null,null,null,false,null],"daily_vegetables":[null,null,null,null,false,null],"antihypertensive_treatment":[null,null,null,null,false,null],"high_glucose_history":[null,null,null,null,false,null],"family_diabetes":[null,null,null,null,false,null]},[["missing","bmi",["BMI: no value","ИМТ: нет значения"]],["missing","waist",["waist: no value","окружность талии: нет значения"]],["missing","physically_active",["30 minutes of activity a day: no value","30 минут активности в день: нет значения"]],["missing","daily_vegetables",["vegetables or fruit every day: no value","овощи или фрукты каждый день: нет значения"]],["missing","antihypertensive_treatment",["ever on blood pressure drugs: no value","приём антигипертензивных препаратов: нет значения"]],["missing","high_glucose_history",["high blood glucose ever found: no value","повышение глюкозы в прошлом: нет значения"]],["missing","family_diabetes",["diabetes in relatives: no value","диабет у родственников: нет значения"]]],null],["kdigo-gfr",["KDIGO GFR category","Категория СКФ по KDIGO"],"c6a87228f2e254c0",3,{"age":[34.0,null,null,null,false,"2025-07-08"],"egfr":[null,null,null,null,false,null],"acute_kidney_injury":[false,null,null,null,true,null],"dialysis":[false,null,null,null,true,null],"pregnancy":[false,null,null,null,true,null]},[["missing","egfr",["eGFR: no value","СКФ: нет значения"]]],null],["example-model",["Example with made-up weights","Example with made-up weights"],"0a870733c9ffa2f6",0.4,{"age":[34.0,null,null,null,false,"2025-07-08"],"sex":["male",null,null,null,false,null],"bmi":[null,null,null,null,false,null],"hypertension":[false,null,null,null,true,null]},[["missing","bmi",["bmi: no value","bmi: нет значения"]]],null]]');
CREATE TABLE records (
	number INTEGER NOT NULL, 
	supplier TEXT NOT NULL, 
	id TEXT NOT NULL, 
	series TEXT NOT NULL, 
	revision INTEGER NOT NULL, 
	version INTEGER NOT NULL, 
	patient TEXT NOT NULL, 
	date DATETIME NOT NULL, 
	sex TEXT NOT NULL, 
	age DOUBLE, 
	birth_date DATE, 
	format TEXT NOT NULL, 
	content BLOB NOT NULL, 
	text TEXT NOT NULL, 
	structured TEXT, 
	fingerprint BLOB NOT NULL, 
	received DATETIME NOT NULL, 
	seal BLOB NOT NULL, 
	PRIMARY KEY (number), 
	CONSTRAINT uq_records_series_supplier_version UNIQUE (series, supplier, version)
);
INSERT INTO "records" VALUES(1,'Поликлиника','n1','n1',0,1,'p1','2024-01-15 00:00:00.000000','male',NULL,'1961-04-02','table',CAST('{"id":"n1","patient":"p1","date":"2024-01-15","sex":"м","birth_date":"1961-04-02","supplier":"Поликлиника","text":"Жалобы на головную боль и головокружение по утрам. Курит. Рост 176 см, вес 94 кг. АД 165/100 мм рт. ст. Диагноз: гипертоническая болезнь."}' AS BLOB),'Жалобы на головную боль и головокружение по утрам. Курит. Рост 176 см, вес 94 кг. АД 165/100 мм рт. ст. Диагноз: гипертоническая болезнь.',NULL,X'A166C0A56FE1B5EA55A79C978EEE0CF702C59CF8C09A2ADE5FB4F410FCB86F07','2027-01-06 07:03:29.985522',X'C937671DBE5E948221BE00FE71372A3AC81AFBDC25CFF0D4EDE425550D410116');
INSERT INTO "records" VALUES(2,'Поликлиника','n2','n2',0,1,'p1','2024-03-11 00:00:00.000000','male',NULL,'1961-04-02','table',CAST('{"id":"n2","patient":"p1","date":"2024-03-11","sex":"м","birth_date":"1961-04-02","supplier":"Поликлиника","text":"Головной боли нет. Принимает лизиноприл 10 мг утром. АД 140/85, пульс 72. Креатинин 96 мкмоль/л."}' AS BLOB),'Головной боли нет. Принимает лизиноприл 10 мг утром. АД 140/85, пульс 72. Креатинин 96 мкмоль/л.',NULL,X'AC523F619BACCC73FD70ABD0C94DD8DD02B0F2394C0BCCFE459DB1B4D01BD7FC','2027-01-06 07:03:29.985522',X'016849DC72CC693406E3E12C547DD2D4BDB57C4A72072A43474008BA37F4C32F');
INSERT INTO "records" VALUES(3,'Поликлиника','n3','n3',0,1,'p1','2024-06-20 00:00:00.000000','male',NULL,'1961-04-02','table',CAST('{"id":"n3","patient":"p1","date":"2024-06-20","sex":"м","birth_date":"1961-04-02","supplier":"Поликлиника","text":"Жалобы на головную боль и головокружение по утрам. Курит. Рост 176 см, вес 94 кг. АД 165/100 мм рт. ст. Появился сухой кашель."}' AS BLOB),'Жалобы на головную боль и головокружение по утрам. Курит. Рост 176 см, вес 94 кг. АД 165/100 мм рт. ст. Появился сухой кашель.',NULL,X'D50AC35A033F545EF4A9CA68803B9D9837D07146CBFD0C718262D2FD77C88369','2027-01-06 07:03:29.985522',X'A7A933AC3AC34D88DBD32985F09E6E4E1E6FBA0752079CCFA14A65339AEDF0A0');
INSERT INTO "records" VALUES(4,'Поликлиника','n4','n4',0,1,'p2','2024-01-22 00:00:00.000000','female',NULL,'1979-11-30','table',CAST('{"id":"n4","patient":"p2","date":"2024-01-22","sex":"ж","birth_date":"1979-11-30","supplier":"Поликлиника","text":"Жажда и слабость около месяца. Глюкоза крови 9,1 ммоль/л. Диагноз: сахарный диабет 2 типа."}' AS BLOB),'Жажда и слабость около месяца. Глюкоза крови 9,1 ммоль/л. Диагноз: сахарный диабет 2 типа.',NULL,X'608853A3401CCBFCA8D4C362F99D1ADBEE01F6592BE73C2DAFB1E734DECF221C','2027-01-06 07:03:29.985522',X'BB76BBB24CCAF8BC479A8F2F6318E83EA9389C32AAFDC6EDBCE7C858FCD18A2E');
INSERT INTO "records" VALUES(5,'Стационар','n5','n5',0,1,'p2','2024-03-05 00:00:00.000000','female',NULL,'1979-11-30','table',CAST('{"id":"n5","patient":"p2","date":"2024-03-05","sex":"ж","birth_date":"1979-11-30","supplier":"Стационар","text":"Сахарный диабет отрицает. Температура 63,6. АД 80/130."}' AS BLOB),'Сахарный диабет отрицает. Температура 63,6. АД 80/130.',NULL,X'205D8F5F030A9755FEFB491C584FAFD82B0AB2D71D23D7E9981DA466830749CD','2027-01-06 07:03:29.985522',X'A1995390E5251A56B306DD099AC5A256EB9E748956B536085A583235DF07600D');
INSERT INTO "records" VALUES(6,'Стационар','n6','n6',0,1,'p3','2024-03-18 00:00:00.000000','male',NULL,'1990-07-09','table',CAST('{"id":"n6","patient":"p3","date":"2024-03-18","sex":"м","birth_date":"1990-07-09","supplier":"Стационар","text":"Боль внизу живота, тошнота. Диагноз: миома матки."}' AS BLOB),'Боль внизу живота, тошнота. Диагноз: миома матки.',NULL,X'B63556778D0A3AA664583F31A29B5444FF4C8974C63EB99649083FB88AB44AC5','2027-01-06 07:03:29.985522',X'9CEB1855CB4FC66030480B2B2EAFE04E3E91E995C6D24C5F7D9A9065822B6B36');
INSERT INTO "records" VALUES(7,'Стационар','n7','n7',0,1,'p3','2024-06-03 00:00:00.000000','male',NULL,'1990-07-09','table',CAST('{"id":"n7","patient":"p3","date":"2024-06-03","sex":"м","birth_date":"1990-07-09","supplier":"Стационар","text":"Болезнь Крона, ремиссия. Гемоглобин 134 г/л."}' AS BLOB),'Болезнь Крона, ремиссия. Гемоглобин 134 г/л.',NULL,X'93D385DA520771CE6E77AFDA6DBDF134653F13A4FD4B0C7D464F2950F3793491','2027-01-06 07:03:29.985522',X'FBBAD23A20B378A7CE196FC973FB09F297AC128CC78C495ABD64342E82AF6D20');
INSERT INTO "records" VALUES(8,'2.999.1','d1','2.999.1.50|s1',1,1,'p1','2024-09-10 10:30:00.000000','male',NULL,'1961-04-02','cda',CAST('<?xml version="1.0" encoding="UTF-8"?>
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
' AS BLOB),'Жалобы:
Одышка при ходьбе.
Кашля нет.
Витальные параметры:
Масса тела	91 кг
Диагнозы:','{"entries":[{"assertion":"present","code":"50","date":"2024-09-10","details":null,"display":null,"past":false,"role":"observation","subject":"patient","system":"nsi-vital","unit":"g","value":91000.0},{"assertion":"present","code":"4","date":"2024-09-10","details":null,"display":null,"past":false,"role":"observation","subject":"patient","system":"nsi-vital","unit":"/min","value":88.0},{"assertion":"present","code":"I48.0","date":null,"details":{"role":"main"},"display":null,"past":false,"role":"diagnosis","subject":"patient","system":"icd10","unit":null,"value":null}],"faults":[],"fields":{}}',X'2F3B4AD93EA41D3EB68CE6E8E3EC9AD0851879108845F60A6B90784C273174B2','2027-01-06 07:03:29.985522',X'A7B987B1218277274825BF8B432FCF4C6D2BF48F9A85CA48374FAAD92DCAF1CA');
INSERT INTO "records" VALUES(9,'','Observation/o1','Observation/o1',0,1,'p2','2024-09-02 08:10:00.000000','female',NULL,'1979-11-30','fhir',CAST('[{"resource": {"resourceType": "Patient", "id": "p2", "gender": "female", "birthDate": "1979-11-30"}},{"resource": {"resourceType": "Observation", "id": "o1", "status": "final", "subject": {"reference": "Patient/p2"}, "effectiveDateTime": "2024-09-02T08:10:00+03:00", "code": {"coding": [{"system": "http://loinc.org", "code": "85354-9"}]}, "component": [{"code": {"coding": [{"system": "http://loinc.org", "code": "8480-6"}]}, "valueQuantity": {"value": 128, "system": "http://unitsofmeasure.org", "code": "mm[Hg]"}}, {"code": {"coding": [{"system": "http://loinc.org", "code": "8462-4"}]}, "valueQuantity": {"value": 82, "system": "http://unitsofmeasure.org", "code": "mm[Hg]"}}]}}]' AS BLOB),'','{"entries":[{"assertion":"present","code":"8480-6","date":"2024-09-02","details":null,"display":null,"past":false,"role":"observation","subject":"patient","system":"loinc","unit":"mm[Hg]","value":128.0},{"assertion":"present","code":"8462-4","date":"2024-09-02","details":null,"display":null,"past":false,"role":"observation","subject":"patient","system":"loinc","unit":"mm[Hg]","value":82.0}],"faults":[],"fields":{}}',X'D72D30607DCE49641DB72F35FDBD0928102FF0443745102644C24E23B0446BF5','2027-01-06 07:03:29.985522',X'4F40D4B450B6277CF6C56D90B61CEAD6EC8A4D7F9C5553DD1FC7A248DB3747A1');
INSERT INTO "records" VALUES(10,'','Condition/c1','Condition/c1',0,1,'p2','2024-09-02 00:00:00.000000','female',NULL,'1979-11-30','fhir',CAST('[{"resource": {"resourceType": "Patient", "id": "p2", "gender": "female", "birthDate": "1979-11-30"}},{"resource": {"resourceType": "Condition", "id": "c1", "subject": {"reference": "Patient/p2"}, "recordedDate": "2024-09-02", "onsetDateTime": "2019", "code": {"coding": [{"system": "http://hl7.org/fhir/sid/icd-10", "code": "E03.9"}]}}}]' AS BLOB),'','{"entries":[{"assertion":"present","code":"E03.9","date":"2019","details":null,"display":null,"past":false,"role":"diagnosis","subject":"patient","system":"icd10","unit":null,"value":null}],"faults":[],"fields":{}}',X'A38208577A99FF60FCDE8F901D1935A1386C1A5BC5717DBC569672828A329F37','2027-01-06 07:03:29.985522',X'363948780BC12D87438D55C0CEE28D662076F9BCEF63CF867A0A7C22061C8800');
INSERT INTO "records" VALUES(11,'','MedicationStatement/m1','MedicationStatement/m1',0,1,'p2','2024-09-02 00:00:00.000000','female',NULL,'1979-11-30','fhir',CAST('[{"resource": {"resourceType": "Patient", "id": "p2", "gender": "female", "birthDate": "1979-11-30"}},{"resource": {"resourceType": "MedicationStatement", "id": "m1", "status": "active", "subject": {"reference": "Patient/p2"}, "dateAsserted": "2024-09-02", "medicationCodeableConcept": {"coding": [{"system": "http://www.whocc.no/atc", "code": "A10BA02"}]}}}]' AS BLOB),'','{"entries":[{"assertion":"present","code":"A10BA02","date":null,"details":null,"display":null,"past":false,"role":"drug","subject":"patient","system":"atc","unit":null,"value":null}],"faults":[],"fields":{}}',X'49150D074DC03630A932D12B3013E790273B2FBE37BBC0DDE4B548F0EA3D982F','2027-01-06 07:03:29.985522',X'CB3162D243936128518827BB9E5348C071890F09660FA4CFBA6212B71D5361E9');
INSERT INTO "records" VALUES(12,'','DocumentReference/t1','DocumentReference/t1',0,1,'p2','2024-09-02 09:00:00.000000','female',NULL,'1979-11-30','fhir',CAST('[{"resource": {"resourceType": "Patient", "id": "p2", "gender": "female", "birthDate": "1979-11-30"}},{"resource": {"resourceType": "DocumentReference", "id": "t1", "status": "current", "subject": {"reference": "Patient/p2"}, "date": "2024-09-02T09:00:00+03:00", "content": [{"attachment": {"contentType": "text/plain; charset=utf-8", "data": "0KHQu9Cw0LHQvtGB0YLQuCDQvdC10YIuIEhiQTFjIDYsOSUu"}}]}}]' AS BLOB),'Слабости нет. HbA1c 6,9%.',NULL,X'ECA32C0D436B85AF6DA14A6428C5EE6F39C811B72EEA4AB2CC8878CE08E55C59','2027-01-06 07:03:29.985522',X'E074A7FCA83DD05FD84038704EEC6A81F69792C3E10A413CA7CAA42FEB2DBCF4');
INSERT INTO "records" VALUES(13,'Поликлиника','n2','n2',0,2,'p1','2024-03-11 00:00:00.000000','male',NULL,'1961-04-02','table',CAST('{"id":"n2","patient":"p1","date":"2024-03-11","sex":"м","birth_date":"1961-04-02","supplier":"Поликлиника","text":"Головной боли нет. Принимает лизиноприл 10 мг утром. АД 145/85, пульс 72. Креатинин 96 мкмоль/л."}' AS BLOB),'Головной боли нет. Принимает лизиноприл 10 мг утром. АД 145/85, пульс 72. Креатинин 96 мкмоль/л.',NULL,X'9179F03C44D7D61B2B4CE8BD94A6CE4A337C95CFC128459C6666AB7B35918628','2027-01-06 07:03:30.265762',X'9333463DBD33DCE50566243D6239F9AC4A65AA97AAB36FC395269395A6BD3CDD');
INSERT INTO "records" VALUES(14,'2.999.1','d2','2.999.1.50|s1',2,2,'p1','2024-09-10 10:30:00.000000','male',NULL,'1961-04-02','cda',CAST('<?xml version="1.0" encoding="UTF-8"?>
<ClinicalDocument xmlns="urn:hl7-org:v3" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance">
  <realmCode code="RU"/>
  <id root="2.999.1.51" extension="d2"/>
  <title>Протокол консультации (вымышленный пример)</title>
  <effectiveTime value="202409101030+0300"/>
  <setId root="2.999.1.50" extension="s1"/>
  <versionNumber value="2"/>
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
          <text><table><tbody><tr><td>Масса тела</td><td>92 кг</td></tr></tbody></table></text>
          <entry>
            <organizer classCode="CLUSTER" moodCode="EVN">
              <effectiveTime value="202409101015+0300"/>
              <component>
                <observation classCode="OBS" moodCode="EVN">
                  <code code="50" codeSystem="1.2.643.5.1.13.13.99.2.262"/>
                  <value xsi:type="PQ" value="92000" unit="g"/>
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
' AS BLOB),'Жалобы:
Одышка при ходьбе.
Кашля нет.
Витальные параметры:
Масса тела	92 кг
Диагнозы:','{"entries":[{"assertion":"present","code":"50","date":"2024-09-10","details":null,"display":null,"past":false,"role":"observation","subject":"patient","system":"nsi-vital","unit":"g","value":92000.0},{"assertion":"present","code":"4","date":"2024-09-10","details":null,"display":null,"past":false,"role":"observation","subject":"patient","system":"nsi-vital","unit":"/min","value":88.0},{"assertion":"present","code":"I48.0","date":null,"details":{"role":"main"},"display":null,"past":false,"role":"diagnosis","subject":"patient","system":"icd10","unit":null,"value":null}],"faults":[],"fields":{}}',X'F82875151DEB1A1C5F06C804CC55382490ABF08C787F6226D0F9289F5A537417','2027-01-06 07:03:30.370074',X'8EC3499247BFCFBA9B444F6231E6AD019C49F09F288E358BF244861F2759DD7E');
CREATE TABLE rejections (
	"key" BLOB NOT NULL, 
	supplier TEXT NOT NULL, 
	id TEXT, 
	date DATETIME, 
	kind TEXT NOT NULL, 
	reason TEXT NOT NULL, 
	received DATETIME NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "rejections" VALUES(X'AAD407EAC511E61ADA8EBB5DC4A2D33E40161A1BEBC4F93B685B676A1D4BA840','','n8','2024-06-04 00:00:00.000000','incomplete','the sex is missing or unclear (5.2.3); write male or female, м or ж','2027-01-06 07:03:30.534130');
CREATE TABLE run_files (
	run TEXT NOT NULL, 
	part TEXT NOT NULL, 
	name TEXT NOT NULL, 
	content BLOB NOT NULL, 
	PRIMARY KEY (run, part, name), 
	CONSTRAINT fk_run_files_run FOREIGN KEY(run) REFERENCES runs (id)
);
INSERT INTO "run_files" VALUES('6b9f225e22ad4d50','input','cases.csv',CAST('id,age,sex,bmi,hypertension,plaque
0,70,male,28,0,1
1,71,male,28,0,1
2,72,male,28,0,1
3,73,male,28,0,1
4,74,male,28,0,1
5,75,male,28,0,1
6,76,male,28,0,0
7,77,male,28,0,0
8,38,male,28,0,0
9,39,male,28,0,0
10,40,male,28,0,0
11,41,male,28,0,0
12,42,male,28,0,0
13,43,male,28,0,0
14,44,male,28,0,0
15,45,male,28,0,0
16,46,male,28,0,0
17,47,male,28,0,1
18,48,male,28,0,1
19,49,male,28,0,1
' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','input','cases.csv',CAST('id,age,sex,bmi,hypertension,plaque
0,70,male,28,0,1
1,71,male,28,0,1
2,72,male,28,0,1
3,73,male,28,0,1
4,74,male,28,0,1
5,75,male,28,0,1
6,76,male,28,0,0
7,77,male,28,0,0
8,38,male,28,0,0
9,39,male,28,0,0
10,40,male,28,0,0
11,41,male,28,0,0
12,42,male,28,0,0
13,43,male,28,0,0
14,44,male,28,0,0
15,45,male,28,0,0
16,46,male,28,0,0
17,47,male,28,0,1
18,48,male,28,0,1
19,49,male,28,0,1
' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','form','trial.json',CAST('[["system","plaque"],["truth","plaque"],["case_id","id"],["inputs","age"],["inputs","sex"],["inputs","bmi"],["inputs","hypertension"],["threshold","0.4"],["stage","internal"],["declared_sensitivity","0.3"],["declared_specificity","0.3"]]' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','result','figure-1-ru.png',X'89504E470D0A1A0A0000000D49484452000000200000000A08020000005A2FCBF3000001B84944415478DA8D52CB8EE23010F4FB91A009E186F8FF6FE310200187C471C7EE39B464B13BB3D2FAD472B5BBDA55C51191FD79B66D93522222E7FC7ABDAEEBAA9442C4BEEFBBAEA37E29E5E3F198A6C95A9B5272CE9DCFE752CAEBF5BADFEF34E772B91863F8300C00C018134270CE9552CBB270CE9D7321846DDB2A31E79C734EB53126E70C00DEFB520A3D0780528A73CE7B4FFB39E754DBB639679A5E4A514AC5189765B1D6364DE3BDFFFC5C25B0D632C6A8BF6A4004348A50C698B2D6CEF39C7346442925155DD7D1523FD5ABE308DDF7BDA2EFF75B6BCD1843442184318631A6A889549252D246E3389E4EA7BFA62362CE99F6925252F1890200ED4E0444C6534A00A094AAADB7DB4D6B5DD5F8D427A5B4EF3BE7DC18531B1091269244524AE71C4964AD5500300C83D69AF2608C0100FA3E19550B2220B44242881823B992522257E87F88A8B5E63F633A4DD3388EC7E3510811421042B46D0B00F33CF77D2F84A074364DB36D5B8C910C1B86E1EBEB4B6BBDAEEBB22CA470CEF91782524A8CB1691AC6588C91ECCA3987102872147CBA4C2951D24208DE7BA51400A494DAB625777F21F8D7793E9F881842381C0E7DDFFFE7AB6F00E6466CE1817F750000000049454E44AE426082');
INSERT INTO "run_files" VALUES('0657a5192c158918','result','figure-1-en.png',X'89504E470D0A1A0A0000000D49484452000000200000000A08020000005A2FCBF3000001A84944415478DA8D52CB8EE23010EC7677123B04041CE002FFFF695184504482F3F0730EADC9B03BD26AEB66ABAABBAA6CCC3903000078EFE11B88D8F7FD300CDE7B66BEDFEFCC2C4C44544AC518DBB64D29956579BD5E0120A504005DD78DE39873BEDD6E5A6B22C2AEEB628C4AA91082528A880060188694D2361111B7DD445414C5344D65592AA572CE4A29F1975222A2FD7E8FDFD8ED76384D534A0911ADB5F33C135155553146F813DB0E59104260E64F822C907C0020E69AA661E75CCE1911534AC6181924393EE19C9312884806897023586B8BA2D8461745210E38842076524AF33C33B3D61A7E21C628B1C4CD6F82F75EEE650111C9114308A27CBD5E9F55FCD54F08C139270D885381A44144EFBD8CD65ACBDBE49C9BA6616BADB556464828E16D24D13BE7D6754544C9BA5959960511B5D6EBBA6E1D22E21614B71E9D736DDB5655658C0180E7F379381CE43D8761381E8FCCBC2CCBB22CA7D30900C67164E68D6C8C916E1F8F8790638CCEB99F9F5096E5E572F9791C66638CE430C618634208E24E6BCD1F10B95C4AF4BAAE4568ADC5CF9FF06FF47D8F88EFF7BBAEEBF3F9FC9FAA2FA5D01A35C07F8C6F0000000049454E44AE426082');
INSERT INTO "run_files" VALUES('0657a5192c158918','result','figure-2-ru.png',X'89504E470D0A1A0A0000000D4948445200000020000000110802000000333E39AB000002184944415478DA8D546993AA30104C260746244595A2FCFF9FE7B505020992E37D98AD6CD6639FF3C1B3D3DDE91986C618976589314A29638CF7FB9D10126324AF8A3126844878F24101BE1963907D1CC7F0A6BCF721841CFF8900278470CE01BE9556AB9552EA2534C64829453CA5745996FCE05B01EFFDF97C1642249697D43146E442BC31A6AE6BC618AA72CE57AB15CA3F46C4186B9A0605628C29849C9D10929C229E735E55D566B359AFD74AA9BEEFBBAE33C6BC1088314ED31442A0943AE7B0C9A9502FB796F0C93BE7FC703868AD9D73E338E6C81002586B9D73188210226F00AAE6ECDEFBCBE59277FBC729405555CEB96559923300004C9373FED0836776FC771806AD7559962F132FCB721C476C1802A0AEEBE3F188B27F78FF1E09CEDBB63D9D4E4288E7F949BCF9A4000060D372E84BF634C74DD3E0FC3C770B001863CEB91F4F2184699ABCF77944EFD89108F10983FD7BE709F00CDEF7C38733E1F1739E38210477C9AF88B4D6F91DFFB35B00B4D6296800783822A5FC15112E96AEEB6EB75B0801579E730E4D39E738E71820630CE7C45A3B0C037A678C79EFF115912184611800C07B2FA504EC9BD67ABFDFEF763BFC6AAD45FD699A8AA20821DCEF77A5149A554A9565A994421F188831669EE7DBED2684288A82526AAD9552D287DCB15DF8B8CEF35C55555A537871F48B5397C0CE396BEDD7D79794B26DDBF43B7D98D9BFEB7ABD524AFBBEDF6C36DBEDF6C353FF00530EB742AAF24D820000000049454E44AE426082');
INSERT INTO "run_files" VALUES('0657a5192c158918','result','figure-2-en.png',X'89504E470D0A1A0A0000000D4948445200000020000000110802000000333E39AB000002404944415478DA8D54DB72A3300CB5646353E2325CDA4EFFFFFBD2D08410F04DDE07EDD22C6537D503C37874393A3A1210D1B22C4AA9A22872CE2925F16F434400F0DE0380D65AFCC094102284B02C4BDBB6DEFB711C8D31BBAE445496A5D63A84E09CEBBA0E001E16809CB310621C476BADF73EA55455D5C3B0711CCBB22C8AE2710729A5E3F1B8BA72BD8DF123E3CD399F4EA7F3F9DC759D9432E78C88455168AD771B5252CA979797699A389888FE939D7FDAB69DA6E9F9F919008828E7FCF1F151FEB16D819CB3738E23638CDEFB0DEF00B081E69CE3AA8888884288F7F77722BA5EAF29A5C3E1708F0C9D73CEB99452CEB9288AA7A7A7FF67BFDD6EDEFB18E3864C44ACEB7A85C84C00008EE3D834CDF719EC6627A2F3F95CD735F3F39D716BED344D3C1876C0BEEF8FC76308E121330CF3EDEDEDF3F31300989CCDB4F8FD7E9088887DDF2BA5FE12EF5E76362965D334C6980D459C1411A59431C6AF2113D1ED765B1778A3995DC9CEF31C635C7D72CE8CFD5E695F1DB007F7BBBB04BB35D6142BF0F5C518C3B2FCA2C85A2B84883112D17766B7AB0F505515AFD826F56F4E94BA3F682AA5340CC33CCF97CB4508C1272F84C01A0F21F0F159A77A381C8661589685B14B29534AFC554AB17CA76942C494923106A5945DD75555D5B6EDEBEB2B009465E99CE32D75CE196388886FD43CCF00D0755D59969C424AC90A5C96C57B3FCFB3D6DA188388DE7BAD356C78677E7992D7EBB5699AF52C333A2292526E54174288310EC360ADADEB7AE79AFEC44EA713005C2E176B6DDFF73F8CFA058B80905179505CF50000000049454E44AE426082');
INSERT INTO "run_files" VALUES('0657a5192c158918','result','figure-3-ru.png',X'89504E470D0A1A0A0000000D49484452000000200000001A080200000059F9C9680000024B4944415478DAAD564D73A3300C45B601F3D14EC92199C9E4D2FFFF9B7ACA4C2E659A34C40E98C8DA83762081906DD8EA0418BF274B4F928188822BABAA2ACB322144F0BC3114005C7F1C025D2E97A9FD97CB0511A756BDF7443440BF4330CFBCF74110DC3DB7EA9EDAB63D1E8F8838F682CD3927A59452DE8DCC5454FBAF88783E9F1F84A82CCBF12A1111D1839CC120C987C3E1F5F575BCA1AE6B634C5114D74BFF44EF4F60ADB5D676E71DDBF97CCEB2EC29DF6F72608CE110DFD549D334524AA55447FF43F4FE04511439E776BB5DD334E3241B63B22C9B81DE1338E7E2387E7F7F4FD374102576BF13CF53E83D01114D1591B596A3CFA04FA1DFC8D47BCFF532D03E0028A59800009EED227FFF9652364DB3DD6EADB500D0E99DA33F2332430256E166B34992848B8EDD0F82200CC3D9E83D81524A0821A5BC96903126CF7322F2DECF43EFEB60B55A5D430340DBB600108621228EFBCFD3040060ADFDFAFAEAB08C31499210D1FFA0DFA8486BFDF6F61645117756440CC370AAB3CE211042E479CE5AFCFCFC8CE37876DC1F0D1C0020A2A228F23CFF9559A4AE5F4EA7535555511429A59AA679B08DFD183F2BA50639BB21504A69AD4FA7539224CEB9BAAEBDF7699AF240E65A114220222B58084144C7E3314D532E17D6FA2481D61A009C732F2F2F0CFAFDFDBD5C2E89A8AA2A446482BAAECBB25C2C16711C2362599645510CA6C5E4441B5C233E3E3EDAB6D55AF3A581DDACEB5A4AA9B546C4288AD6EBF503293F22E85A1077A7FD7E9FA669555500B0582CC230EC72F0D324DF4D26EFEF5000809BEE0F4BE40F077779F63327915F0000000049454E44AE426082');
INSERT INTO "run_files" VALUES('0657a5192c158918','result','figure-3-en.png',X'89504E470D0A1A0A0000000D49484452000000200000001A080200000059F9C9680000022E4944415478DAA555C9AE824010A467511810C5C48BF1E2FFFF96378D3C25B300B3BC432782807B9F089DA9DEAAAB218410F5ACAAAA344D0921D1E7865000D0FF3904B2D63E7A6FAD75CE3DF27AEF430803F48900DF99F73E8AA2C9BAD9EDAB6DDBEBF5EA9C1B6781D6340DA594523AD999475D25FD2C8C314F5A743A9DC6DE104208E1C9CC6030E4BFBFBF3CCFC70F8C3152CAA228FAAE97E8133318C4BB99D63A4DD38F72BF9B81D6BA6DDBF97C3EC993BAAE29A58CB15BF837D1BB0052CACBE54229E59C8F872CA55C2E97DE7B74BD8FDE05F0DEE779BED96CCAB21CD019D3A79422173F42BF9BC123FE28A5B0FB08FA117A5701E73C8480390EB80F008C310CF0297A17A0699ACBE582DD58AD56D65A0495526659F64567862DB2D6E679BEDBED922489A208B9D434CDADB8EFD0BB0AB6DB2D0A617FBC983EB66EAC109F5530800680B66D018073FE0BFA9DD829A5CEE7F30D4B4A99244908E117F43B9AC6715C14C56C36436575CE4D2EDDF701082178CB00E0783CCEE7F3EFA6FA42EC002084501405B2F377637D4928CBD25A3B9BCD1863755D3F7986798CBF1963839975BEB66DA5945A6B00406D30C678EF8510B8285AEB2CCB00C039870C268478EFABAA1242E0BA2449C2399FAE8073BE5AAD501B168B05AE9B526AB158586BABAA423DE79C2BA5945245510821BCF7E7F3398E63CCE3F5451B9B31E67038D4758DD78273AEB52684504AF7FBFD20DF6F02A01039E7CAB214425CAF570058AFD76F92F82D22F6EF0C00A0E8BEB922FFA2EA7AA7E2D9B9D10000000049454E44AE426082');
INSERT INTO "run_files" VALUES('0657a5192c158918','result','report.json',CAST('{"type":"Report","title":{"type":"Phrase","en":"Trial by GOST R 72313-2025: internal testing","ru":"Испытание по ГОСТ Р 72313-2025: внутреннее тестирование"},"verdict":{"type":"Verdict","headline":{"type":"Phrase","en":"Internal testing passed: «plaque» may be included in the system (7.2.2 b).","ru":"Внутреннее тестирование пройдено: «plaque» можно включить в СППВР (7.2.2 б)."},"tone":"good","details":[{"type":"Phrase","en":"Leakage was not ruled out: these cases may have been used to build the system (6.2.10–6.2.11).","ru":"Утечка данных не исключена: эти случаи могли использоваться при создании системы (6.2.10–6.2.11)."}]},"sections":[{"type":"Section","title":{"type":"Phrase","en":"Summary table","ru":"Итоговая таблица"},"blocks":[{"type":"Grid","header":["","plaque"],"rows":[[{"type":"Phrase","en":"Cases","ru":"Случаев"},20],[{"type":"Phrase","en":"Threshold","ru":"Порог"},{"type":"Marked","value":0.4,"tone":"plain","digits":1}],[{"type":"Phrase","en":"True positives","ru":"Истинно положительные"},6],[{"type":"Phrase","en":"False positives","ru":"Ложноположительные"},2],[{"type":"Phrase","en":"False negatives","ru":"Ложноотрицательные"},3],[{"type":"Phrase","en":"True negatives","ru":"Истинно отрицательные"},9],[{"type":"Phrase","en":"AUC ROC","ru":"AUC ROC"},{"type":"Marked","value":{"type":"Estimate","value":0.8181818181818182,"low":0.4743025135077441,"high":0.9573456558197965,"method":{"type":"Phrase","en":"DeLong, logit","ru":"метод Делонга, логит"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"Sensitivity","ru":"Чувствительность"},{"type":"Marked","value":{"type":"Estimate","value":0.6666666666666666,"low":0.3542021355803963,"high":0.879416181613089,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"Specificity","ru":"Специфичность"},{"type":"Marked","value":{"type":"Estimate","value":0.8181818181818182,"low":0.5230194380391558,"high":0.9486323102539148,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"Accuracy","ru":"Общая точность"},{"type":"Marked","value":{"type":"Estimate","value":0.75,"low":0.531299122381256,"high":0.8881382985923344,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"PPV","ru":"ПЦПР"},{"type":"Marked","value":{"type":"Estimate","value":0.75,"low":0.409275430310169,"high":0.9285207872478909,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"NPV","ru":"ПЦОР"},{"type":"Marked","value":{"type":"Estimate","value":0.75,"low":0.4676946650664343,"high":0.9110583316059452,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"LR+","ru":"ОППР"},{"type":"Marked","value":{"type":"Estimate","value":3.6666666666666665,"low":1.135474344821404,"high":13.697596550959824,"method":{"type":"Phrase","en":"Koopman","ru":"метод Купмана"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"LR−","ru":"ОПОР"},{"type":"Marked","value":{"type":"Estimate","value":0.4074074074074074,"low":0.14361270136689627,"high":0.9121904114406396,"method":{"type":"Phrase","en":"Koopman","ru":"метод Купмана"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"False positive rate","ru":"Частота ложных срабатываний"},{"type":"Marked","value":{"type":"Estimate","value":0.18181818181818182,"low":0.05136768974608512,"high":0.4769805619608441,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"F1","ru":"F-мера"},{"type":"Marked","value":{"type":"Estimate","value":0.7058823529411765,"low":0.4376117320112554,"high":0.8809857160874154,"method":{"type":"Phrase","en":"Wilson on TP/(TP+FP+FN)","ru":"метод Уилсона для ИП/(ИП+ЛП+ЛО)"},"reason":null},"tone":"plain","digits":3}],[{"type":"Phrase","en":"Result","ru":"Итог"},{"type":"Marked","value":{"type":"Phrase","en":"pass","ru":"пройдено"},"tone":"good","digits":null}]],"caption":"","note":{"type":"Phrase","en":"In brackets: 95% confidence intervals.","ru":"В скобках — 95%-е доверительные интервалы."},"digits":3}],"in_terminal":true,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Assessment","ru":"Оценка метрик"},"blocks":[{"type":"Grid","header":[{"type":"Phrase","en":"Algorithm","ru":"Алгоритм"},{"type":"Phrase","en":"Metric","ru":"Метрика"},{"type":"Phrase","en":"Required","ru":"Требуется"},{"type":"Phrase","en":"Measured","ru":"Получено"},{"type":"Phrase","en":"Status","ru":"Статус"}],"rows":[["plaque",{"type":"Phrase","en":"Sensitivity","ru":"Чувствительность"},{"type":"Phrase","en":"≥ 0.3","ru":"≥ 0,3"},{"type":"Marked","value":{"type":"Estimate","value":0.6666666666666666,"low":0.3542021355803963,"high":0.879416181613089,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3},{"type":"Marked","value":{"type":"Phrase","en":"confirmed","ru":"подтверждено"},"tone":"good","digits":null}],["plaque",{"type":"Phrase","en":"Specificity","ru":"Специфичность"},{"type":"Phrase","en":"≥ 0.3","ru":"≥ 0,3"},{"type":"Marked","value":{"type":"Estimate","value":0.8181818181818182,"low":0.5230194380391558,"high":0.9486323102539148,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},"tone":"plain","digits":3},{"type":"Marked","value":{"type":"Phrase","en":"confirmed","ru":"подтверждено"},"tone":"good","digits":null}]],"caption":{"type":"Phrase","en":"Declared metrics (7.2.2)","ru":"Заявленные метрики (7.2.2)"},"note":{"type":"Phrase","en":"Confirmed: the whole interval meets the requirement. Reached: only the estimate does.","ru":"Подтверждено — требованию отвечает весь интервал; достигнуто — только точечная оценка."},"digits":3},{"type":"Grid","header":[{"type":"Phrase","en":"Algorithm","ru":"Алгоритм"},{"type":"Phrase","en":"Sensitivity","ru":"Чувствительность"},{"type":"Phrase","en":"Specificity","ru":"Специфичность"},{"type":"Phrase","en":"Accuracy","ru":"Общая точность"}],"rows":[["plaque",{"type":"Marked","value":{"type":"Phrase","en":"promising","ru":"перспективное"},"tone":"warning","digits":null},{"type":"Marked","value":{"type":"Phrase","en":"acceptable","ru":"приемлемое"},"tone":"good","digits":null},{"type":"Marked","value":{"type":"Phrase","en":"promising","ru":"перспективное"},"tone":"warning","digits":null}]],"caption":{"type":"Phrase","en":"Bands (7.2.3)","ru":"Диапазоны значений (7.2.3)"},"note":{"type":"Phrase","en":"Unacceptable: below 0.61. Promising: 0.61 to 0.81. Acceptable: above 0.81.","ru":"Неприемлемое значение — ниже 0,61; перспективное — от 0,61 до 0,81; приемлемое — выше 0,81."},"digits":3},{"type":"Figure","caption":{"type":"Phrase","en":"Estimates and their intervals against the bands of 7.2.3; a triangle marks the declared value.","ru":"Оценки и их интервалы на фоне диапазонов 7.2.3; треугольником отмечено заявленное значение."},"inches":[6.6,1.96],"pictures":{"ru":"figure-1-ru.png","en":"figure-1-en.png"}}],"in_terminal":true,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"ROC analysis","ru":"ROC-анализ"},"blocks":[{"type":"Figure","caption":{"type":"Phrase","en":"ROC curves in both coordinate systems (7.1.7); a dot marks the threshold. The curve of predictive values depends on prevalence, and has no area.","ru":"Характеристические кривые в двух системах координат (7.1.7); точкой отмечен порог. Кривая прогностических ценностей зависит от частоты состояния, площадь под ней не вычисляется."},"inches":[6.6,3.6],"pictures":{"ru":"figure-2-ru.png","en":"figure-2-en.png"}}],"in_terminal":false,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Calibration","ru":"Калибровка"},"blocks":[{"type":"Grid","header":[{"type":"Phrase","en":"Algorithm","ru":"Алгоритм"},{"type":"Phrase","en":"Brier score","ru":"Оценка Брайера"},{"type":"Phrase","en":"Without the algorithm","ru":"Без алгоритма"}],"rows":[["plaque",{"type":"Marked","value":{"type":"Estimate","value":0.23287132600825372,"low":0.13816836121191414,"high":0.3649948166446893,"method":{"type":"Phrase","en":"Wilson at the effective size","ru":"метод Уилсона по эффективному объёму"},"reason":null},"tone":"plain","digits":3},0.24750000000000003]],"caption":"","note":{"type":"Phrase","en":"Lower is better; without the algorithm, everyone is given the prevalence. It means something only if the scores are meant as probabilities.","ru":"Чем меньше, тем лучше; без алгоритма всем приписывается частота состояния. Оценка имеет смысл, только если алгоритм выдаёт вероятности."},"digits":3},{"type":"Figure","caption":{"type":"Phrase","en":"Calibration, in groups of about equal size: on the diagonal, the probabilities come true.","ru":"Калибровка по группам примерно равного размера: на диагонали вероятности совпадают с частотами."},"inches":[5.0,4.0],"pictures":{"ru":"figure-3-ru.png","en":"figure-3-en.png"}}],"in_terminal":true,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Calls (6.3.1–6.3.2)","ru":"Обращения к системе (6.3.1–6.3.2)"},"blocks":[{"type":"Grid","header":[{"type":"Phrase","en":"Algorithm","ru":"Алгоритм"},{"type":"Phrase","en":"Answered","ru":"Ответы"},{"type":"Phrase","en":"Refused","ru":"Отказы"},{"type":"Phrase","en":"Failed","ru":"Сбои"},{"type":"Phrase","en":"Not asked","ru":"Не поданы"},{"type":"Phrase","en":"Attempts","ru":"Попытки"},{"type":"Phrase","en":"Median, ms","ru":"Медиана, мс"},{"type":"Phrase","en":"95% within, ms","ru":"95% — до, мс"}],"rows":[["plaque",20,0,{"type":"Marked","value":0,"tone":"plain","digits":null},{"type":"Marked","value":0,"tone":"plain","digits":null},20,0.0485,2.5877000000000066]],"caption":"","note":{"type":"Phrase","en":"Recorded from 2027-01-06 07:03:35 UTC to 2027-01-06 07:03:36 UTC.","ru":"Записаны с 06.01.2027 07:03:35 UTC по 06.01.2027 07:03:36 UTC."},"digits":1}],"in_terminal":true,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Plan","ru":"План испытания"},"blocks":[{"type":"Fields","pairs":[[{"type":"Phrase","en":"Fixed before the first call","ru":"Зафиксирован до первого обращения"},{"type":"Phrase","en":"2027-01-06 07:03:35 UTC","ru":"06.01.2027 07:03:35 UTC"}],[{"type":"Phrase","en":"SHA-256 of the plan","ru":"SHA-256 плана"},"fd5b911a0b011c3b2ff4837911e93b04b34be85ff65748b4ff572841dafab4ae"],[{"type":"Phrase","en":"Data set","ru":"Набор данных"},"cases.csv"]]},{"type":"Grid","header":[{"type":"Phrase","en":"Algorithm","ru":"Алгоритм"},{"type":"Phrase","en":"System","ru":"Система"},{"type":"Phrase","en":"Inputs","ru":"Входные признаки"},{"type":"Phrase","en":"Reference","ru":"Эталон"}],"rows":[["plaque",{"type":"Phrase","en":"Konsilium algorithm example-model","ru":"алгоритм Konsilium example-model"},"age, sex, bmi, hypertension","plaque"]],"caption":"","note":{"type":"Phrase","en":"Each system got only its inputs, in shuffled order, and never the reference values.","ru":"Системы получали только свои входные признаки, в случайном порядке, без эталонных значений."},"digits":3}],"in_terminal":false,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Leakage (6.2.10–6.2.11)","ru":"Утечка данных (6.2.10–6.2.11)"},"blocks":[{"type":"Paragraph","text":{"type":"Phrase","en":"Not checked: no training set, internal test set or fingerprint was given.","ru":"Не проверялась: не переданы ни обучающий набор, ни набор внутреннего тестирования, ни их отпечатки."},"tone":"warning"}],"in_terminal":false,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Clauses of the standard","ru":"Требования стандарта"},"blocks":[{"type":"Grid","header":[{"type":"Phrase","en":"Clause","ru":"Пункт"},{"type":"Phrase","en":"Requirement","ru":"Требование"},{"type":"Phrase","en":"Status","ru":"Статус"},{"type":"Phrase","en":"Remark","ru":"Примечание"}],"rows":[["6.2.3",{"type":"Phrase","en":"The testers are trained","ru":"Испытатели подготовлены"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"For those who sign to attest.","ru":"Подтверждают подписывающие протокол."}],["6.2.5",{"type":"Phrase","en":"The data set follows GOST R 59921.5","ru":"Набор данных подготовлен по ГОСТ Р 59921.5"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"Outside this check.","ru":"В эту проверку не входит."}],["6.2.6",{"type":"Phrase","en":"The choice of cases is documented","ru":"Подбор случаев задокументирован"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"The data set has no passport.","ru":"У набора данных нет паспорта."}],["6.2.7",{"type":"Phrase","en":"Each case has inputs and an outcome","ru":"У каждого случая есть входные признаки и исход"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["6.2.8",{"type":"Phrase","en":"The mix of kinds of case is recorded","ru":"Указано соотношение видов случаев"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"Not recorded in the data set.","ru":"В наборе данных не указано."}],["6.2.9",{"type":"Phrase","en":"Several regions or schools take part","ru":"Представлены разные регионы или школы"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"Not recorded in the data set.","ru":"В наборе данных не указано."}],["6.2.10",{"type":"Phrase","en":"No record was used in training","ru":"Нет записей, использованных в обучении"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"The plan names no set in `against`.","ru":"В плане нет наборов в `against`."}],["6.2.12",{"type":"Phrase","en":"The sample is representative or corrected","ru":"Выборка репрезентативна или внесена поправка"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"The way of sampling is not stated.","ru":"Способ формирования выборки не указан."}],["6.2.13",{"type":"Phrase","en":"The sample size is justified and reached","ru":"Размер выборки обоснован и достигнут"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"No size was planned.","ru":"Размер выборки не планировался."}],["6.3.1–6.3.2",{"type":"Phrase","en":"Each case is fed in and its result kept","ru":"Каждый случай подан, результат сохранён"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["6.3.3",{"type":"Phrase","en":"Refusals are kept, out of the matrix","ru":"Отказы записаны и не входят в матрицу ошибок"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.1.1–7.1.3",{"type":"Phrase","en":"A confusion matrix for each algorithm","ru":"Матрица ошибок для каждого алгоритма"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.1.4",{"type":"Phrase","en":"AUC, sensitivity, specificity, accuracy","ru":"AUC, чувствительность, специфичность, точность"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.1.6",{"type":"Phrase","en":"Intervals at 95–99%","ru":"Доверительные интервалы 95–99%"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.1.7",{"type":"Phrase","en":"The threshold is set beforehand","ru":"Порог задан заранее"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.1.8–7.1.9",{"type":"Phrase","en":"Prevalence is allowed for","ru":"Учтена частота состояния"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"The way of sampling is not stated.","ru":"Способ формирования выборки не указан."}],["7.2.1",{"type":"Phrase","en":"Sensitivity and specificity are declared","ru":"Заявлены чувствительность и специфичность"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.2.2",{"type":"Phrase","en":"The declared metrics are reached","ru":"Заявленные метрики достигнуты"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.2.3",{"type":"Phrase","en":"No value is unacceptably low","ru":"Нет неприемлемо низких значений"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""],["7.2.4–7.2.5",{"type":"Phrase","en":"The floors for the purpose hold","ru":"Соблюдены минимально приемлемые значения"},{"type":"Marked","value":{"type":"Phrase","en":"not checked","ru":"не проверено"},"tone":"warning","digits":null},{"type":"Phrase","en":"The plan sets no floors.","ru":"В плане не заданы минимальные значения."}],["7.2.6",{"type":"Phrase","en":"PPV and NPV are given","ru":"Приведены ПЦПР и ПЦОР"},{"type":"Marked","value":{"type":"Phrase","en":"met","ru":"выполнено"},"tone":"good","digits":null},""]],"caption":"","note":"","digits":3}],"in_terminal":false,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Method","ru":"Методика"},"blocks":[{"type":"Fields","pairs":[[{"type":"Phrase","en":"Standard","ru":"Стандарт"},{"type":"Phrase","en":"GOST R 72313-2025, section 7","ru":"ГОСТ Р 72313-2025, раздел 7"}],[{"type":"Phrase","en":"Stage","ru":"Этап"},{"type":"Phrase","en":"internal testing","ru":"внутреннее тестирование"}],[{"type":"Phrase","en":"Sample","ru":"Выборка"},{"type":"Phrase","en":"not stated; taken as representative","ru":"не указана; принята за репрезентативную"}],[{"type":"Phrase","en":"Confidence level","ru":"Доверительная вероятность"},{"type":"Phrase","en":"0.95","ru":"0,95"}],["plaque",{"type":"Phrase","en":"threshold given: 0.4; share of refusals allowed: 0.1","ru":"задан порог 0,4; допустимая доля отказов 0,1"}]]},{"type":"Bullets","items":[{"type":"Phrase","en":"A higher score means positive, and a score at or above the threshold is a positive answer. LR+ = Se/(1 − Sp), LR− = (1 − Se)/Sp, F1 = 2·Se·PPV/(Se + PPV).","ru":"Чем выше оценка, тем вероятнее положительный случай; оценка не ниже порога — положительный ответ. ОППР = Чв/(1 − Сп), ОПОР = (1 − Чв)/Сп, F-мера = 2·Чв·ПЦПР/(Чв + ПЦПР)."},{"type":"Phrase","en":"Refusals stay out of the confusion matrix (6.3.3). A missing answer is not a refusal, and means no pass.","ru":"Отказы не входят в матрицу ошибок (6.3.3). Пропуск ответа — не отказ; при пропусках испытание не пройдено."},{"type":"Phrase","en":"Values are compared unrounded. One in a gap between the bands of 7.2.3 (0.60–0.61, 0.80–0.81) takes the lower band. The lowest band means no pass whatever was declared, one-sided use apart.","ru":"Значения сравниваются без округления. Значение между диапазонами 7.2.3 (0,60–0,61; 0,80–0,81) относится к нижнему. При неприемлемом значении испытание не пройдено, кроме одностороннего использования."}]}],"in_terminal":false,"keep_with_next":false},{"type":"Section","title":{"type":"Phrase","en":"Reproducibility","ru":"Воспроизводимость"},"blocks":[{"type":"Fields","pairs":[[{"type":"Phrase","en":"Konsilium version","ru":"Версия Konsilium"},"0.1.0"],[{"type":"Phrase","en":"SHA-256 of cases.csv","ru":"SHA-256: cases.csv"},"ffe9d2e1b5af6b2299e7385d3f8bf9e96b03d221c889f68e886da0028eac0a9b"],[{"type":"Phrase","en":"SHA-256 of journal.jsonl","ru":"SHA-256: journal.jsonl"},"3f4dd1055483d061d87f29baed1d65e7ebdcc3418d6649e2f5a4e3c57fe5555c"],[{"type":"Phrase","en":"SHA-256 of example-model","ru":"SHA-256: example-model"},"0a870733c9ffa2f6"],[{"type":"Phrase","en":"Seed","ru":"Начальное значение генератора"},"0"],[{"type":"Phrase","en":"Settings","ru":"Настройки"},"stage = internal; confidence = 0.95; interval = wilson; auc_interval = logit; resamples = 2000; claims of plaque.threshold = 0.4; claims of plaque.declared.sensitivity = 0.3; claims of plaque.declared.specificity = 0.3"]]}],"in_terminal":false,"keep_with_next":false}],"provenance":null,"for_signing":true,"notice":""}' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','result','result.json',CAST('{"passed":true,"conclusion":"Internal testing passed: «plaque» may be included in the system (7.2.2 b).","algorithms":[{"name":"plaque","threshold":0.4,"exploratory":false,"cases":20,"refused":0,"missing":0,"answered":20,"confusion":{"tp":6,"fp":2,"fn":3,"tn":9},"metrics":{"auc":{"value":0.8181818181818182,"low":0.4743025135077441,"high":0.9573456558197965,"method":"DeLong, logit"},"sensitivity":{"value":0.6666666666666666,"low":0.3542021355803963,"high":0.879416181613089,"method":"Wilson"},"specificity":{"value":0.8181818181818182,"low":0.5230194380391558,"high":0.9486323102539148,"method":"Wilson"},"accuracy":{"value":0.75,"low":0.531299122381256,"high":0.8881382985923344,"method":"Wilson"},"ppv":{"value":0.75,"low":0.409275430310169,"high":0.9285207872478909,"method":"Wilson"},"npv":{"value":0.75,"low":0.4676946650664343,"high":0.9110583316059452,"method":"Wilson"},"lr_positive":{"value":3.6666666666666665,"low":1.135474344821404,"high":13.697596550959824,"method":"Koopman"},"lr_negative":{"value":0.4074074074074074,"low":0.14361270136689627,"high":0.9121904114406396,"method":"Koopman"},"fpr":{"value":0.18181818181818182,"low":0.05136768974608512,"high":0.4769805619608441,"method":"Wilson"},"f1":{"value":0.7058823529411765,"low":0.4376117320112554,"high":0.8809857160874154,"method":"Wilson on TP/(TP+FP+FN)"}},"passed":true,"objections":[],"notes":[],"targets":[{"metric":"sensitivity","limit":0.3,"kind":"declared","class":null,"status":"confirmed"},{"metric":"specificity","limit":0.3,"kind":"declared","class":null,"status":"confirmed"}],"bands":{"sensitivity":"promising","specificity":"acceptable","accuracy":"promising"},"prevalence":null,"missing_cases":[],"refusals":null,"calibration":{"brier":{"value":0.23287132600825372,"low":0.13816836121191414,"high":0.3649948166446893,"method":"Wilson at the effective size"},"baseline":0.24750000000000003,"bins":[{"cases":10,"predicted":0.0788653765066084,"observed":{"value":0.1,"low":0.01787621309507294,"high":0.40415002679523837,"method":"Wilson at the effective size"}},{"cases":10,"predicted":0.42385337796107747,"observed":{"value":0.8,"low":0.4901624715366418,"high":0.9433178485456247,"method":"Wilson at the effective size"}}]},"cut_offs":[],"subgroups":[],"classes":[]}],"comparisons":[],"notes":["Leakage was not ruled out: these cases may have been used to build the system (6.2.10–6.2.11)."],"provenance":{"inputs":{"cases.csv":"ffe9d2e1b5af6b2299e7385d3f8bf9e96b03d221c889f68e886da0028eac0a9b","journal.jsonl":"3f4dd1055483d061d87f29baed1d65e7ebdcc3418d6649e2f5a4e3c57fe5555c","example-model":"0a870733c9ffa2f6"},"settings":{"stage":"internal","sampling":null,"confidence":0.95,"interval":"wilson","auc_interval":"logit","resamples":2000,"claims of plaque":{"threshold":0.4,"declared":{"sensitivity":0.3,"specificity":0.3}}},"seed":0,"version":"0.1.0"},"finished":true,"stage":"internal","plan":{"sha256":"fd5b911a0b011c3b2ff4837911e93b04b34be85ff65748b4ff572841dafab4ae","fixed_at":"2027-01-06T07:03:35+00:00"},"calls":[{"name":"plaque","answered":20,"refused":0,"faults":{},"not_asked":0,"attempts":20,"asked_again":0,"median_seconds":0.0000485,"p95_seconds":0.0025877000000000066,"first":"2027-01-06T07:03:35+00:00","last":"2027-01-06T07:03:36+00:00","obstacle":null}],"mirrors":[],"reused":0,"awaited":[],"leakage":null,"size":null,"clauses":[{"clause":"6.2.3","requirement":"The testers are trained","status":"not checked","remark":"For those who sign to attest."},{"clause":"6.2.5","requirement":"The data set follows GOST R 59921.5","status":"not checked","remark":"Outside this check."},{"clause":"6.2.6","requirement":"The choice of cases is documented","status":"not checked","remark":"The data set has no passport."},{"clause":"6.2.7","requirement":"Each case has inputs and an outcome","status":"met","remark":""},{"clause":"6.2.8","requirement":"The mix of kinds of case is recorded","status":"not checked","remark":"Not recorded in the data set."},{"clause":"6.2.9","requirement":"Several regions or schools take part","status":"not checked","remark":"Not recorded in the data set."},{"clause":"6.2.10","requirement":"No record was used in training","status":"not checked","remark":"The plan names no set in `against`."},{"clause":"6.2.12","requirement":"The sample is representative or corrected","status":"not checked","remark":"The way of sampling is not stated."},{"clause":"6.2.13","requirement":"The sample size is justified and reached","status":"not checked","remark":"No size was planned."},{"clause":"6.3.1–6.3.2","requirement":"Each case is fed in and its result kept","status":"met","remark":""},{"clause":"6.3.3","requirement":"Refusals are kept, out of the matrix","status":"met","remark":""},{"clause":"7.1.1–7.1.3","requirement":"A confusion matrix for each algorithm","status":"met","remark":""},{"clause":"7.1.4","requirement":"AUC, sensitivity, specificity, accuracy","status":"met","remark":""},{"clause":"7.1.6","requirement":"Intervals at 95–99%","status":"met","remark":""},{"clause":"7.1.7","requirement":"The threshold is set beforehand","status":"met","remark":""},{"clause":"7.1.8–7.1.9","requirement":"Prevalence is allowed for","status":"not checked","remark":"The way of sampling is not stated."},{"clause":"7.2.1","requirement":"Sensitivity and specificity are declared","status":"met","remark":""},{"clause":"7.2.2","requirement":"The declared metrics are reached","status":"met","remark":""},{"clause":"7.2.3","requirement":"No value is unacceptably low","status":"met","remark":""},{"clause":"7.2.4–7.2.5","requirement":"The floors for the purpose hold","status":"not checked","remark":"The plan sets no floors."},{"clause":"7.2.6","requirement":"PPV and NPV are given","status":"met","remark":""}]}' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','result','headline.json',CAST('{"type":"Grid","header":[{"type":"Phrase","en":"Algorithm","ru":"Алгоритм"},{"type":"Phrase","en":"Cases","ru":"Случаев"},{"type":"Phrase","en":"Threshold","ru":"Порог"},{"type":"Phrase","en":"AUC","ru":"AUC"},{"type":"Phrase","en":"Se","ru":"Чв"},{"type":"Phrase","en":"Sp","ru":"Сп"},{"type":"Phrase","en":"PPV","ru":"ПЦПР"},{"type":"Phrase","en":"NPV","ru":"ПЦОР"}],"rows":[["plaque",20,0.4,{"type":"Estimate","value":0.8181818181818182,"low":0.4743025135077441,"high":0.9573456558197965,"method":{"type":"Phrase","en":"DeLong, logit","ru":"метод Делонга, логит"},"reason":null},{"type":"Estimate","value":0.6666666666666666,"low":0.3542021355803963,"high":0.879416181613089,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},{"type":"Estimate","value":0.8181818181818182,"low":0.5230194380391558,"high":0.9486323102539148,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},{"type":"Estimate","value":0.75,"low":0.409275430310169,"high":0.9285207872478909,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null},{"type":"Estimate","value":0.75,"low":0.4676946650664343,"high":0.9110583316059452,"method":{"type":"Phrase","en":"Wilson","ru":"метод Уилсона"},"reason":null}]],"caption":"","note":"","digits":3}' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','output','plaque.csv',CAST('﻿id,age,sex,bmi,hypertension,plaque,reply_status,reply_score,reply_answer,reply_error,reply_fault,reply_attempts,reply_seconds,reply_time
0,70,male,28,0,1,answered,0.4304537760607712,,,,1,0.000052,2027-01-06T07:03:36+00:00
1,71,male,28,0,1,answered,0.45016600268752205,,,,1,0.011132,2027-01-06T07:03:36+00:00
2,72,male,28,0,1,answered,0.47003594823542816,,,,1,0.000316,2027-01-06T07:03:36+00:00
3,73,male,28,0,1,answered,0.4900013331200346,,,,1,0.000046,2027-01-06T07:03:36+00:00
4,74,male,28,0,1,answered,0.5099986668799655,,,,1,0.000313,2027-01-06T07:03:36+00:00
5,75,male,28,0,1,answered,0.5299640517645717,,,,1,0.000044,2027-01-06T07:03:36+00:00
6,76,male,28,0,0,answered,0.549833997312478,,,,1,0.000056,2027-01-06T07:03:36+00:00
7,77,male,28,0,0,answered,0.569546223939229,,,,1,0.000069,2027-01-06T07:03:36+00:00
8,38,male,28,0,0,answered,0.0552005377829343,,,,1,0.000094,2027-01-06T07:03:36+00:00
9,39,male,28,0,0,answered,0.059524365976501514,,,,1,0.00005,2027-01-06T07:03:36+00:00
10,40,male,28,0,0,answered,0.06416387640517396,,,,1,0.000046,2027-01-06T07:03:36+00:00
11,41,male,28,0,0,answered,0.06913842034334683,,,,1,0.002138,2027-01-06T07:03:35+00:00
12,42,male,28,0,0,answered,0.0744679451660281,,,,1,0.000045,2027-01-06T07:03:36+00:00
13,43,male,28,0,0,answered,0.08017291217281237,,,,1,0.000043,2027-01-06T07:03:36+00:00
14,44,male,28,0,0,answered,0.08627419449591667,,,,1,0.000047,2027-01-06T07:03:36+00:00
15,45,male,28,0,0,answered,0.09279295311715698,,,,1,0.000045,2027-01-06T07:03:36+00:00
16,46,male,28,0,0,answered,0.09975048911968513,,,,1,0.000046,2027-01-06T07:03:36+00:00
17,47,male,28,0,1,answered,0.10716807048652817,,,,1,0.000044,2027-01-06T07:03:36+00:00
18,48,male,28,0,1,answered,0.1150667320455498,,,,1,0.000104,2027-01-06T07:03:36+00:00
19,49,male,28,0,1,answered,0.12346704756522399,,,,1,0.000045,2027-01-06T07:03:36+00:00
' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','output','trial.json',CAST('{
  "format": 1,
  "konsilium": "0.1.0",
  "fixed_at": "2027-01-06T07:03:35+00:00",
  "sha256": "fd5b911a0b011c3b2ff4837911e93b04b34be85ff65748b4ff572841dafab4ae",
  "salt": "5eba0ba26b2eb2d723bafaa3428e74ed",
  "terms": {
    "plan": {
      "stage": "internal",
      "dataset": "cases.csv",
      "algorithms": [
        {
          "system": "algorithm:example-model",
          "name": "plaque",
          "inputs": [
            "age",
            "sex",
            "bmi",
            "hypertension"
          ],
          "truth": "plaque",
          "threshold": 0.4,
          "declared": {
            "sensitivity": 0.3,
            "specificity": 0.3
          }
        }
      ],
      "id": "id"
    },
    "data": "ffe9d2e1b5af6b2299e7385d3f8bf9e96b03d221c889f68e886da0028eac0a9b",
    "code": {
      "example-model": "0a870733c9ffa2f6"
    },
    "against": []
  }
}' AS BLOB));
INSERT INTO "run_files" VALUES('0657a5192c158918','output','journal.jsonl',CAST('{"algorithm":"plaque","case":"11","status":"answered","score":0.06913842034334683,"attempts":1,"seconds":0.002138,"time":"2027-01-06T07:03:35+00:00","reply":{"score":0.06913842034334683}}
{"algorithm":"plaque","case":"4","status":"answered","score":0.5099986668799655,"attempts":1,"seconds":0.000313,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.5099986668799655}}
{"algorithm":"plaque","case":"8","status":"answered","score":0.0552005377829343,"attempts":1,"seconds":0.000094,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.0552005377829343}}
{"algorithm":"plaque","case":"6","status":"answered","score":0.549833997312478,"attempts":1,"seconds":0.000056,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.549833997312478}}
{"algorithm":"plaque","case":"1","status":"answered","score":0.45016600268752205,"attempts":1,"seconds":0.011132,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.45016600268752205}}
{"algorithm":"plaque","case":"2","status":"answered","score":0.47003594823542816,"attempts":1,"seconds":0.000316,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.47003594823542816}}
{"algorithm":"plaque","case":"18","status":"answered","score":0.1150667320455498,"attempts":1,"seconds":0.000104,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.1150667320455498}}
{"algorithm":"plaque","case":"7","status":"answered","score":0.569546223939229,"attempts":1,"seconds":0.000069,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.569546223939229}}
{"algorithm":"plaque","case":"0","status":"answered","score":0.4304537760607712,"attempts":1,"seconds":0.000052,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.4304537760607712}}
{"algorithm":"plaque","case":"9","status":"answered","score":0.059524365976501514,"attempts":1,"seconds":0.00005,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.059524365976501514}}
{"algorithm":"plaque","case":"16","status":"answered","score":0.09975048911968513,"attempts":1,"seconds":0.000046,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.09975048911968513}}
{"algorithm":"plaque","case":"10","status":"answered","score":0.06416387640517396,"attempts":1,"seconds":0.000046,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.06416387640517396}}
{"algorithm":"plaque","case":"14","status":"answered","score":0.08627419449591667,"attempts":1,"seconds":0.000047,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.08627419449591667}}
{"algorithm":"plaque","case":"19","status":"answered","score":0.12346704756522399,"attempts":1,"seconds":0.000045,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.12346704756522399}}
{"algorithm":"plaque","case":"3","status":"answered","score":0.4900013331200346,"attempts":1,"seconds":0.000046,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.4900013331200346}}
{"algorithm":"plaque","case":"12","status":"answered","score":0.0744679451660281,"attempts":1,"seconds":0.000045,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.0744679451660281}}
{"algorithm":"plaque","case":"17","status":"answered","score":0.10716807048652817,"attempts":1,"seconds":0.000044,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.10716807048652817}}
{"algorithm":"plaque","case":"15","status":"answered","score":0.09279295311715698,"attempts":1,"seconds":0.000045,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.09279295311715698}}
{"algorithm":"plaque","case":"13","status":"answered","score":0.08017291217281237,"attempts":1,"seconds":0.000043,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.08017291217281237}}
{"algorithm":"plaque","case":"5","status":"answered","score":0.5299640517645717,"attempts":1,"seconds":0.000044,"time":"2027-01-06T07:03:36+00:00","reply":{"score":0.5299640517645717}}
' AS BLOB));
CREATE TABLE runs (
	id TEXT NOT NULL, 
	format INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	title TEXT NOT NULL, 
	author TEXT NOT NULL, 
	created DATETIME NOT NULL, 
	state TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	summary TEXT, 
	protocol TEXT, 
	PRIMARY KEY (id)
);
INSERT INTO "runs" VALUES('6b9f225e22ad4d50',1,'upload','','Администратор','2027-01-06 07:03:35.565130','unfinished','{}',NULL,NULL);
INSERT INTO "runs" VALUES('0657a5192c158918',1,'trial','cases','Администратор','2027-01-06 07:03:35.632410','done','{"system":"plaque","algorithm":{"truth":"plaque","inputs":["age","sex","bmi","hypertension"],"threshold":0.4,"criterion":null,"declared":{"sensitivity":0.3,"specificity":0.3},"floors":{},"purpose":null,"one_sided":false,"prevalence":null,"max_refusals":0.1,"require_confirmed":false,"negative":[]},"plan":{"dataset":"cases.csv","against":[],"by":[],"id":"id","stage":"internal"}}','{"type":"Verdict","headline":{"type":"Phrase","en":"Internal testing passed: «plaque» may be included in the system (7.2.2 b).","ru":"Внутреннее тестирование пройдено: «plaque» можно включить в СППВР (7.2.2 б)."},"tone":"good","details":[{"type":"Phrase","en":"Leakage was not ruled out: these cases may have been used to build the system (6.2.10–6.2.11).","ru":"Утечка данных не исключена: эти случаи могли использоваться при создании системы (6.2.10–6.2.11)."}]}','{"number":"7","date":null,"started":null,"finished":null,"product":"","manufacturer":"","version":"","intended_use":"","organization":"","independence":"","testers":[],"data":"","sampling":"","reference":""}');
CREATE TABLE studies (
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	instructions TEXT NOT NULL, 
	k INTEGER NOT NULL, 
	closed BOOLEAN NOT NULL, 
	created DATETIME NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "studies" VALUES('b4810b158d25cea5','Пилот','',3,0,'2027-01-06 07:03:44.765868');
CREATE TABLE study_answers (
	member TEXT NOT NULL, 
	case_id TEXT NOT NULL, 
	diagnoses TEXT NOT NULL, 
	final BOOLEAN NOT NULL, 
	saved DATETIME NOT NULL, 
	PRIMARY KEY (member, case_id), 
	CONSTRAINT fk_study_answers_member FOREIGN KEY(member) REFERENCES study_members (id), 
	CONSTRAINT fk_study_answers_case_id FOREIGN KEY(case_id) REFERENCES study_cases (id)
);
INSERT INTO "study_answers" VALUES('e24301a72fe5d005','0f75bc7a76596af7','["Гастрит"]',0,'2027-01-06 07:03:44.939244');
INSERT INTO "study_answers" VALUES('e24301a72fe5d005','5c9fff13464ea591','["Острый тонзиллит","<img src=x onerror=\"document.title=1\"><b>абырвалг</b> & {{7*7}}"]',0,'2027-01-06 07:03:44.948666');
INSERT INTO "study_answers" VALUES('e24301a72fe5d005','218bc9d873de750c','["Грипп","=HYPERLINK(\"x\",\"щёлк\")"]',0,'2027-01-06 07:03:44.964392');
INSERT INTO "study_answers" VALUES('e24301a72fe5d005','be21a47833f3f860','["Острый цистит"]',0,'2027-01-06 07:03:44.971941');
INSERT INTO "study_answers" VALUES('e24301a72fe5d005','badd9051dfcccb29','["Гайморит"]',0,'2027-01-06 07:03:44.995955');
INSERT INTO "study_answers" VALUES('e24301a72fe5d005','206e3884f99413e1','["Люмбоишиалгия"]',0,'2027-01-06 07:03:44.997648');
INSERT INTO "study_answers" VALUES('067d2c21045a9174','badd9051dfcccb29','["Острый риносинусит"]',0,'2027-01-06 07:03:45.008037');
INSERT INTO "study_answers" VALUES('067d2c21045a9174','218bc9d873de750c','["ОРВИ","Грипп"]',0,'2027-01-06 07:03:45.012003');
INSERT INTO "study_answers" VALUES('067d2c21045a9174','206e3884f99413e1','["Радикулопатия","Дорсопатия"]',0,'2027-01-06 07:03:45.024105');
INSERT INTO "study_answers" VALUES('067d2c21045a9174','0f75bc7a76596af7','["Гастродуоденит","ГЭРБ"]',0,'2027-01-06 07:03:45.036978');
INSERT INTO "study_answers" VALUES('067d2c21045a9174','5c9fff13464ea591','["Ангина","Красное горло"]',0,'2027-01-06 07:03:45.056873');
INSERT INTO "study_answers" VALUES('067d2c21045a9174','be21a47833f3f860','["Застуженный пузырь"]',0,'2027-01-06 07:03:45.076137');
INSERT INTO "study_answers" VALUES('f3701fab45f596a7','0f75bc7a76596af7','["Эрозивный гастрит"]',0,'2027-01-06 07:03:45.092058');
INSERT INTO "study_answers" VALUES('f3701fab45f596a7','5c9fff13464ea591','["Острый фарингит","Рыхлое горло"]',0,'2027-01-06 07:03:45.094612');
INSERT INTO "study_answers" VALUES('f3701fab45f596a7','badd9051dfcccb29','["Синусит","Забитые пазухи"]',0,'2027-01-06 07:03:45.100411');
INSERT INTO "study_answers" VALUES('f3701fab45f596a7','218bc9d873de750c','["Грипп"]',0,'2027-01-06 07:03:45.108973');
INSERT INTO "study_answers" VALUES('f3701fab45f596a7','be21a47833f3f860','[]',0,'2027-01-06 07:03:45.116557');
INSERT INTO "study_answers" VALUES('f3701fab45f596a7','206e3884f99413e1','["Надорванная спина"]',0,'2027-01-06 07:03:45.120035');
CREATE TABLE study_cases (
	id TEXT NOT NULL, 
	study TEXT NOT NULL, 
	name TEXT NOT NULL, 
	lot BIGINT NOT NULL, 
	excluded BOOLEAN NOT NULL, 
	subgroups TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_study_cases_study_name UNIQUE (study, name), 
	CONSTRAINT fk_study_cases_study FOREIGN KEY(study) REFERENCES studies (id)
);
INSERT INTO "study_cases" VALUES('5c9fff13464ea591','b4810b158d25cea5','hint-1',77180678,0,'{"age":"young"}','Пациент: Третий день больно глотать, 38,6.
Врач: Кашель есть?
Пациент: Нет.');
INSERT INTO "study_cases" VALUES('0f75bc7a76596af7','b4810b158d25cea5','hint-2',369564582,0,'{"age":"old"}','После еды жжёт под ложечкой, натощак легче.');
INSERT INTO "study_cases" VALUES('206e3884f99413e1','b4810b158d25cea5','hint-3',263922266,0,'{"age":"young"}','Поднял мешок, теперь болит поясница и отдаёт в ногу.');
INSERT INTO "study_cases" VALUES('218bc9d873de750c','b4810b158d25cea5','hint-4',1840089996,0,'{"age":"old"}','Ломит всё тело, 39,2, сухой кашель. <i>Со вчера</i>.');
INSERT INTO "study_cases" VALUES('be21a47833f3f860','b4810b158d25cea5','hint-5',1700070650,0,'{"age":"young"}','Часто мочусь, режет внизу живота.');
INSERT INTO "study_cases" VALUES('badd9051dfcccb29','b4810b158d25cea5','hint-6',1042153103,0,'{"age":"old"}','Заложен нос, давит на скулы при наклоне.');
INSERT INTO "study_cases" VALUES('30e870117bee6e32','b4810b158d25cea5','dialogue-1',1236117345,0,'{"led_by":"model"}','Пациент: Стреляет в ухе.
Врач: Давно?');
CREATE TABLE study_dialogues (
	id TEXT NOT NULL, 
	study TEXT NOT NULL, 
	volunteer TEXT NOT NULL, 
	doctor TEXT, 
	model TEXT, 
	consented DATETIME NOT NULL, 
	case_id TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_study_dialogues_study FOREIGN KEY(study) REFERENCES studies (id), 
	CONSTRAINT fk_study_dialogues_volunteer FOREIGN KEY(volunteer) REFERENCES study_members (id), 
	CONSTRAINT fk_study_dialogues_doctor FOREIGN KEY(doctor) REFERENCES study_members (id), 
	CONSTRAINT fk_study_dialogues_case_id FOREIGN KEY(case_id) REFERENCES study_cases (id)
);
INSERT INTO "study_dialogues" VALUES('345f903b5bd37af7','b4810b158d25cea5','52477eedde788e58',NULL,'talker','2027-01-06 07:03:46.161131','30e870117bee6e32');
CREATE TABLE study_members (
	id TEXT NOT NULL, 
	study TEXT NOT NULL, 
	name TEXT NOT NULL, 
	duty TEXT NOT NULL, 
	shuffle BIGINT NOT NULL, 
	token TEXT, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_study_members_study_name UNIQUE (study, name), 
	CONSTRAINT fk_study_members_study FOREIGN KEY(study) REFERENCES studies (id), 
	CONSTRAINT fk_study_members_token FOREIGN KEY(token) REFERENCES tokens (id)
);
INSERT INTO "study_members" VALUES('e24301a72fe5d005','b4810b158d25cea5','Врач 1','panel',721545037,'6d2e4ac65bc1');
INSERT INTO "study_members" VALUES('067d2c21045a9174','b4810b158d25cea5','Врач 2','panel',749451706,NULL);
INSERT INTO "study_members" VALUES('f3701fab45f596a7','b4810b158d25cea5','Врач 3','panel',568852777,NULL);
INSERT INTO "study_members" VALUES('2c2c39ba28d70570','b4810b158d25cea5','Judge 1','judge',29224977,NULL);
INSERT INTO "study_members" VALUES('19750dfa34b9b417','b4810b158d25cea5','Judge 2','judge',427856725,NULL);
INSERT INTO "study_members" VALUES('3fcc9f99048b2f4b','b4810b158d25cea5','Judge 3','judge',158211515,NULL);
INSERT INTO "study_members" VALUES('52477eedde788e58','b4810b158d25cea5','Volunteer','models_volunteer',50222349,NULL);
CREATE TABLE study_messages (
	dialogue TEXT NOT NULL, 
	place INTEGER NOT NULL, 
	speaker TEXT NOT NULL, 
	text TEXT NOT NULL, 
	PRIMARY KEY (dialogue, place), 
	CONSTRAINT fk_study_messages_dialogue FOREIGN KEY(dialogue) REFERENCES study_dialogues (id)
);
INSERT INTO "study_messages" VALUES('345f903b5bd37af7',0,'patient','Стреляет в ухе.');
INSERT INTO "study_messages" VALUES('345f903b5bd37af7',1,'doctor','Давно?');
CREATE TABLE study_model_answers (
	case_id TEXT NOT NULL, 
	model TEXT NOT NULL, 
	diagnoses TEXT NOT NULL, 
	failed BOOLEAN NOT NULL, 
	PRIMARY KEY (case_id, model), 
	CONSTRAINT fk_study_model_answers_case_id FOREIGN KEY(case_id) REFERENCES study_cases (id)
);
INSERT INTO "study_model_answers" VALUES('5c9fff13464ea591','secret-model','["Острый тонзиллит"]',0);
INSERT INTO "study_model_answers" VALUES('0f75bc7a76596af7','secret-model','["Функциональная диспепсия","Гастрит"]',0);
INSERT INTO "study_model_answers" VALUES('206e3884f99413e1','secret-model','["Грыжа диска","Сорванная спина"]',0);
INSERT INTO "study_model_answers" VALUES('218bc9d873de750c','secret-model','["ОРВИ","Трахеобронхит","Бронхит"]',0);
INSERT INTO "study_model_answers" VALUES('be21a47833f3f860','secret-model','["Цистит","Простуженный пузырь"]',0);
INSERT INTO "study_model_answers" VALUES('badd9051dfcccb29','secret-model','["Заложенные пазухи"]',0);
CREATE TABLE study_pairs (
	id TEXT NOT NULL, 
	study TEXT NOT NULL, 
	a TEXT NOT NULL, 
	b TEXT NOT NULL, 
	place INTEGER, 
	PRIMARY KEY (id), 
	CONSTRAINT fk_study_pairs_study FOREIGN KEY(study) REFERENCES studies (id)
);
INSERT INTO "study_pairs" VALUES('63678aa96954b057d5de4e62','b4810b158d25cea5','Забитые пазухи','Заложенные пазухи',NULL);
INSERT INTO "study_pairs" VALUES('f77944f4dbec7cce72bcc392','b4810b158d25cea5','Заложенные пазухи','Синусит',1);
INSERT INTO "study_pairs" VALUES('1827a2831bda3b87305ccad2','b4810b158d25cea5','Застуженный пузырь','Простуженный пузырь',2);
INSERT INTO "study_pairs" VALUES('ff31100dcf8bcb1a5d083f55','b4810b158d25cea5','Надорванная спина','Сорванная спина',3);
INSERT INTO "study_pairs" VALUES('da6758c7e4fcc8e79596b2e6','b4810b158d25cea5','Красное горло','Рыхлое горло',4);
INSERT INTO "study_pairs" VALUES('cdd7c9087f73f1bb4e570890','b4810b158d25cea5','Забитые пазухи','Острый риносинусит',5);
INSERT INTO "study_pairs" VALUES('0bdf5178947931efebe1f52b','b4810b158d25cea5','Застуженный пузырь','Цистит',6);
CREATE TABLE study_votes (
	pair TEXT NOT NULL, 
	member TEXT NOT NULL, 
	same BOOLEAN, 
	time DATETIME NOT NULL, 
	PRIMARY KEY (pair, member), 
	CONSTRAINT fk_study_votes_pair FOREIGN KEY(pair) REFERENCES study_pairs (id), 
	CONSTRAINT fk_study_votes_member FOREIGN KEY(member) REFERENCES study_members (id)
);
INSERT INTO "study_votes" VALUES('63678aa96954b057d5de4e62','2c2c39ba28d70570',1,'2027-01-06 07:03:46.081128');
INSERT INTO "study_votes" VALUES('63678aa96954b057d5de4e62','19750dfa34b9b417',1,'2027-01-06 07:03:46.105348');
INSERT INTO "study_votes" VALUES('63678aa96954b057d5de4e62','3fcc9f99048b2f4b',0,'2027-01-06 07:03:46.124372');
CREATE TABLE systems (
	name TEXT NOT NULL, 
	content TEXT NOT NULL, 
	PRIMARY KEY (name)
);
INSERT INTO "systems" VALUES('plaque','{"system":"algorithm:example-model"}');
CREATE TABLE tokens (
	id TEXT NOT NULL, 
	digest BLOB NOT NULL, 
	name TEXT NOT NULL, 
	role TEXT NOT NULL, 
	scope TEXT, 
	created DATETIME NOT NULL, 
	expires DATETIME, 
	revoked DATETIME, 
	PRIMARY KEY (id), 
	CONSTRAINT uq_tokens_digest UNIQUE (digest)
);
INSERT INTO "tokens" VALUES('5bd46b35e0b4',X'2D4F7C5C1BF1354D45177AA1CC52F453B89BAED98B2C64C0B53CCCDC00CDED25','Администратор','administrator',NULL,'2027-01-06 07:03:34.657748',NULL,NULL);
INSERT INTO "tokens" VALUES('91a97a01804c',X'1111B6872BE377BB9A50CB86E7FCDEA2FBE19AFE2E72FA5643813D24BED7E58B','Ward 3','clinician',NULL,'2027-01-06 07:03:35.412070',NULL,NULL);
INSERT INTO "tokens" VALUES('a4f7f1022bfe',X'2B917A1F1758083E8AC82CE71092FBA26CC268C4E58581DA0FE5B169BE1C0F40','Old ward','clinician',NULL,'2027-01-06 07:03:35.415296',NULL,'2027-01-06 07:03:35.431741');
INSERT INTO "tokens" VALUES('6d2e4ac65bc1',X'A8B92F0C3956309F2D03ECD926F090D5884D9F69F6E02C033264F61354B09CD7','Врач 1','doctor','e24301a72fe5d005','2027-01-06 07:03:46.247659','2126-12-13 07:03:46.247460',NULL);
CREATE TABLE trial_results (
	fingerprint TEXT NOT NULL, 
	trial TEXT NOT NULL, 
	algorithm TEXT NOT NULL, 
	threshold DOUBLE NOT NULL, 
	stage TEXT NOT NULL, 
	ppv TEXT NOT NULL, 
	npv TEXT NOT NULL, 
	prevalence DOUBLE, 
	cases INTEGER NOT NULL, 
	passed BOOLEAN, 
	recorded DATETIME NOT NULL, 
	PRIMARY KEY (fingerprint, trial)
);
INSERT INTO "trial_results" VALUES('0a870733c9ffa2f6','fd5b911a0b011c3b2ff4837911e93b04b34be85ff65748b4ff572841dafab4ae','example-model',0.4,'internal','{"value":0.75,"low":0.409275430310169,"high":0.9285207872478909,"method":"Wilson"}','{"value":0.75,"low":0.4676946650664343,"high":0.9110583316059452,"method":"Wilson"}',0.45,20,1,'2027-01-06 07:03:36.080425');
CREATE INDEX ix_records_patient ON records (patient);
CREATE INDEX ix_extractions_extractor ON extractions (extractor);
CREATE TRIGGER records_no_update BEFORE UPDATE ON records BEGIN SELECT RAISE(ABORT, 'stored records cannot be changed or deleted'); END;
CREATE TRIGGER records_no_delete BEFORE DELETE ON records BEGIN SELECT RAISE(ABORT, 'stored records cannot be changed or deleted'); END;
CREATE TRIGGER records_no_replace BEFORE INSERT ON records WHEN EXISTS (SELECT 1 FROM records WHERE number = NEW.number) OR EXISTS (SELECT 1 FROM records WHERE series = NEW.series AND supplier = NEW.supplier AND version = NEW.version) BEGIN SELECT RAISE(ABORT, 'stored records cannot be changed or deleted'); END;
CREATE INDEX ix_passes_token ON passes (token);
CREATE INDEX ix_study_cases_order ON study_cases (study, excluded, id, lot);
CREATE INDEX ix_study_pairs_queue ON study_pairs (study, place);
CREATE INDEX ix_study_votes_member ON study_votes (member);
CREATE INDEX ix_study_dialogues_study ON study_dialogues (study);
COMMIT;

tailrace-recording 2
table {"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"note","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"schema":"public","table":"first"}
table {"columns":[{"name":"id","type":{"kind":"INTEGER","name":"integer"}},{"name":"note","type":{"kind":"TEXT","name":"text"}}],"engine":"postgresql","key":["id"],"schema":"public","table":"second"}
snapshot {"table":"public.second","position":"00000001-0000000000000081"}
read {"id":1,"note":"second1"}
read {"id":2,"note":"second2"}
read {"id":3,"note":"second3"}
read {"id":4,"note":"second4"}
read {"id":5,"note":"second5"}
read {"id":6,"note":"second6"}
begin {"id":"13","position":"00000001-0000000000000082","reading":["public.first"],"time":"2026-01-01T00:00:12Z"}
update {"table":"public.first","after":{"id":1,"note":"changed"}}
update {"table":"public.first","after":{"id":4}}
delete {"table":"public.first","before":{"id":2}}
insert {"table":"public.first","after":{"id":0,"note":"new"}}
commit
begin {"id":"14","position":"00000001-000000000000008C","reading":["public.first"],"time":"2026-01-01T00:00:13Z"}
update {"table":"public.first","before":{"id":5},"after":{"id":2}}
commit
snapshot {"table":"public.first","position":"00000001-000000000000008D"}
read {"id":1,"note":"changed"}
read {"id":0,"note":"new"}
read {"id":3,"note":"first3"}
read {"id":4,"note":"first4"}
read {"id":2,"note":"first5"}
read {"id":6,"note":"first6"}
begin {"id":"15","position":"00000001-0000000000000096","time":"2026-01-01T00:00:14Z"}
insert {"table":"public.first","after":{"id":7,"note":"after its sweep"}}
commit
end

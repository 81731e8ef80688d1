program p
integer a(60000),i,k
k=0
do i=1,60000
k=k+i
a(i)=k
end do
print *,k,a(50000)
end
